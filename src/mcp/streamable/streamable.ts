import {
  isLegacyRequest,
  type Server,
  WebStandardStreamableHTTPServerTransport,
} from "@modelcontextprotocol/server";
import { createMcpHandler } from "agents/mcp/server";
import type { RequestContext } from "../../runtime/core/context.ts";
import { HttpError } from "../../runtime/core/http-error.ts";
import { RawFragments } from "../messages/raw-fragments.ts";
import { readMessage } from "../messages/read-message.ts";
import { createServer } from "../server/server.ts";
import { checkBatch } from "./batch.ts";
import { keepAlive } from "./keep-alive.ts";
import { answerOf, isPlainCall } from "./plain-call.ts";

export const MODERN_VERSION = "2026-07-28";

/**
 * Streamable HTTP, stateless, in both eras. Host, Origin and the caller have been checked.
 * `notifications/cancelled` stops nothing here: without a session, its id could be another client's.
 */
export async function serveStreamable(context: RequestContext): Promise<Response> {
  const { request } = context;
  if (request.method !== "POST") {
    throw new HttpError(405, "Method not allowed. This endpoint takes POST.", { headers: { Allow: "POST" } });
  }
  const parsedBody = await readMessage(request);
  if (Array.isArray(parsedBody)) checkBatch(parsedBody);

  const fragments = new RawFragments();
  const server = createServer(context, fragments);
  const answering = serve(request, parsedBody, server).then(async (response) =>
    fragments.isEmpty ? response : new Response(fragments.into(await response.text()), response),
  );
  return keepAlive(answering);
}

/** Hands the message to the SDK, by the way that suits its era. */
export async function serve(request: Request, parsedBody: unknown, server: Server): Promise<Response> {
  const isPlain = isPlainCall(request, parsedBody);
  const mayBeLegacy = !isPlain && request.headers.get("mcp-protocol-version") !== MODERN_VERSION;
  const isLegacy = isPlain || (mayBeLegacy && (await isLegacyRequest(request, parsedBody)));
  if (!isLegacy) return serve2026(request, parsedBody, server);

  const hangUp = () => void server.close();
  request.signal.addEventListener("abort", hangUp);
  const response = isPlain
    ? Response.json(await answerOf(server, parsedBody))
    : await serve2025(request, parsedBody, server);
  // The listener would keep all that the request made alive until a full collection.
  request.signal.removeEventListener("abort", hangUp);
  return response;
}

function serve2026(request: Request, parsedBody: unknown, server: Server): Promise<Response> {
  const handler = createMcpHandler(() => server, {
    route: new URL(request.url).pathname,
    legacy: "reject",
    corsOptions: false,
    allowedOriginHostnames: "*",
  });
  return handler.fetch(request, { parsedBody });
}

/** The handler's own 2025 lane answers in an event stream, at twice the cost of plain JSON. */
async function serve2025(request: Request, parsedBody: unknown, server: Server): Promise<Response> {
  const transport = new WebStandardStreamableHTTPServerTransport({ enableJsonResponse: true });
  await server.connect(transport);
  return transport.handleRequest(request, { parsedBody });
}
