import {
  isJSONRPCRequest,
  isLegacyRequest,
  PROTOCOL_VERSION_META_KEY,
  type Server,
  SUPPORTED_PROTOCOL_VERSIONS,
  WebStandardStreamableHTTPServerTransport,
} from "@modelcontextprotocol/server";
import { createMcpHandler } from "agents/mcp/server";
import type { Visit } from "../call/call.ts";
import { Refusal } from "../http/refusal.ts";
import { checkBatch } from "./batch.ts";
import { noteCancellation, stopIfCancelled } from "./cancellation.ts";
import { keepAlive } from "./keep-alive.ts";
import { readMessage } from "./read-message.ts";
import { createServer } from "./server.ts";
import { Splices } from "./splices.ts";

/** Streamable HTTP, stateless, in both eras. Host, Origin and the caller have been checked. */
export async function serveStreamable(request: Request, visit: Visit): Promise<Response> {
  if (request.method !== "POST") {
    throw new Refusal(405, "Method not allowed. This endpoint takes POST.", { headers: { Allow: "POST" } });
  }
  const parsedBody = await readMessage(request);
  if (Array.isArray(parsedBody)) checkBatch(parsedBody);
  noteCancellation(parsedBody, visit);

  const splices = new Splices();
  const server = createServer({ ...visit, splices });
  const startedAt = Date.now();
  const answering = serve(request, parsedBody, server).then(async (response) =>
    splices.isEmpty ? response : new Response(splices.into(await response.text()), response),
  );
  return keepAlive(answering, () => stopIfCancelled(parsedBody, startedAt, server, visit));
}

/** Hands the message to the SDK's transport for its era. */
export async function serve(request: Request, parsedBody: unknown, server: Server): Promise<Response> {
  const era = plainEraOf(request, parsedBody) ?? ((await isLegacyRequest(request, parsedBody)) ? 2025 : 2026);
  return era === 2025 ? serve2025(request, parsedBody, server) : serve2026(request, parsedBody, server);
}

/** The era of an ordinary call, at a third of what the SDK spends on telling any message's. */
function plainEraOf(request: Request, message: unknown): 2025 | 2026 | undefined {
  if (!isJSONRPCRequest(message) || message.method !== "tools/call") return undefined;
  if (message.params?._meta?.[PROTOCOL_VERSION_META_KEY] !== undefined) return 2026;
  const named = request.headers.get("mcp-protocol-version");
  return named === null || SUPPORTED_PROTOCOL_VERSIONS.includes(named) ? 2025 : undefined;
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
  request.signal.addEventListener("abort", () => void transport.close());
  return transport.handleRequest(request, { parsedBody });
}
