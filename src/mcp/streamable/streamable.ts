import type { RequestContext } from "../../runtime/core/context.ts";
import { HttpError } from "../../runtime/core/http-error.ts";
import { RawFragments } from "../messages/raw-fragments.ts";
import { readMessage } from "../messages/read-message.ts";
import { createServer } from "../server/server.ts";
import { RequestTransport } from "../server/transport.ts";
import { checkBatch } from "./batch.ts";
import { asDirectRequest, type DirectRequest } from "./direct.ts";
import { jsonResponse, padWhenSlow, streamWhenSlow } from "./respond.ts";
import { closingOnHangUp, serveBySdk } from "./sdk-http.ts";

/**
 * Streamable HTTP, stateless, in every revision. Host, Origin and the caller have been checked.
 * `notifications/cancelled` stops nothing here: without a session, its id could be another client's.
 */
export async function serveStreamable(context: RequestContext): Promise<Response> {
  const { request } = context;
  if (request.method !== "POST") {
    throw new HttpError(405, "Method not allowed. This endpoint takes POST.", { headers: { Allow: "POST" } });
  }
  const body = await readMessage(request);
  if (Array.isArray(body)) checkBatch(body);

  const direct = asDirectRequest(request.headers, body);
  const running = direct && (await start(context, direct));
  if (!running) return padWhenSlow(serveOther(context, body));
  return direct.wantsProgress
    ? streamWhenSlow(running.answering, running.transport)
    : padWhenSlow(running.answering.then(jsonResponse));
}

/**
 * Hands the request to the SDK's server, whose answer comes as JSON text. Gives undefined if the server
 * refuses the request's `_meta`: nothing has run, and the SDK's HTTP transport knows the status for that.
 */
export async function start(context: RequestContext, { message, revision, wantsProgress }: DirectRequest) {
  const fragments = new RawFragments();
  const server = createServer(context, { revision, fragments, reportsProgress: wantsProgress });
  const transport = new RequestTransport();
  await server.connect(transport);
  const serving = transport.serve(message);
  if (!transport.isServing) return undefined;

  const answering = closingOnHangUp(context.request, server, serving).then(
    (answer) => answer && fragments.into(JSON.stringify(answer)),
  );
  return { transport, answering };
}

async function serveOther(context: RequestContext, body: unknown): Promise<Response> {
  const fragments = new RawFragments();
  const response = await serveBySdk(context.request, body, createServer(context, { fragments }));
  return fragments.isEmpty ? response : new Response(fragments.into(await response.text()), response);
}
