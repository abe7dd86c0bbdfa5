import type { RequestContext } from "../../runtime/core/context.ts";
import { HttpError } from "../../runtime/core/http-error.ts";
import { RawFragments } from "../messages/raw-fragments.ts";
import { readMessage } from "../messages/read-message.ts";
import { type Dispatched, sharedDispatcher } from "../server/dispatcher.ts";
import { createServer } from "../server/server.ts";
import { checkBatch } from "./batch.ts";
import { asDirectRequest, type DirectRequest } from "./direct.ts";
import { cancellingOnHangUp, jsonResponse, padWhenSlow, StreamWhenSlow } from "./respond.ts";
import { serveBySdk } from "./sdk-http.ts";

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
  const response = direct && serveDirectly(context, direct);
  return response ?? padWhenSlow(context, serveOther(context, body));
}

/**
 * Gives undefined if the SDK's server refuses the request's `_meta`: nothing has run, and the SDK's HTTP
 * transport knows the status for that.
 */
function serveDirectly(context: RequestContext, { message, revision, wantsProgress }: DirectRequest) {
  const events = wantsProgress ? new StreamWhenSlow(() => running.cancel()) : undefined;
  const running: Dispatched = sharedDispatcher(context.endpoint, revision).dispatch(
    context,
    message,
    events?.send,
  );
  if (running.wasRefused) return undefined;
  const answering = cancellingOnHangUp(context.request, running.cancel, running.answering);
  return events ? events.respond(answering) : padWhenSlow(context, answering.then(jsonResponse));
}

async function serveOther(context: RequestContext, body: unknown): Promise<Response> {
  const fragments = new RawFragments();
  const server = createServer(context.endpoint.info, () => ({ context, fragments }));
  const response = await serveBySdk(context.request, body, server);
  return fragments.isEmpty ? response : new Response(fragments.into(await response.text()), response);
}
