import { isLegacyRequest, WebStandardStreamableHTTPServerTransport } from "@modelcontextprotocol/server";
import { createMcpHandler } from "agents/mcp/server";
import type { Visit } from "../call/call.ts";
import { Refusal } from "../http/refusal.ts";
import { checkBatch } from "./batch.ts";
import { keepAlive } from "./keep-alive.ts";
import { readMessage } from "./read-message.ts";
import { createServer } from "./server.ts";

/** Streamable HTTP, stateless, in both eras. Host, Origin and the caller have been checked. */
export async function serveStreamable(request: Request, visit: Visit): Promise<Response> {
  if (request.method !== "POST") {
    throw new Refusal(405, "Method not allowed. This endpoint takes POST.", { headers: { Allow: "POST" } });
  }
  const parsedBody = await readMessage(request);
  if (Array.isArray(parsedBody)) checkBatch(parsedBody);
  const serve = (await isLegacyRequest(request, parsedBody)) ? serve2025 : serve2026;
  return keepAlive(serve(request, parsedBody, visit));
}

function serve2026(request: Request, parsedBody: unknown, visit: Visit): Promise<Response> {
  const handler = createMcpHandler(() => createServer(visit), {
    route: new URL(request.url).pathname,
    legacy: "reject",
    corsOptions: false,
    allowedOriginHostnames: "*",
  });
  return handler.fetch(request, { parsedBody });
}

/** The handler's own 2025 lane answers in an event stream, at twice the cost of plain JSON. */
async function serve2025(request: Request, parsedBody: unknown, visit: Visit): Promise<Response> {
  const transport = new WebStandardStreamableHTTPServerTransport({ enableJsonResponse: true });
  await createServer(visit).connect(transport);
  request.signal.addEventListener("abort", () => void transport.close());
  return transport.handleRequest(request, { parsedBody });
}
