import {
  isLegacyRequest,
  type Server,
  WebStandardStreamableHTTPServerTransport,
} from "@modelcontextprotocol/server";
import { createMcpHandler } from "agents/mcp/server";
import { cancellingOnHangUp } from "./respond.ts";

/** The SDK's own HTTP transports serve handshakes, notifications and batches, and word every refusal. */
export async function serveBySdk(request: Request, parsedBody: unknown, server: Server): Promise<Response> {
  const serve = (await isLegacyRequest(request, parsedBody)) ? serve2025 : serve2026;
  return serve(request, parsedBody, server);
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

/** The handler of `agents` would answer these in an event stream, at twice the cost of plain JSON. */
async function serve2025(request: Request, parsedBody: unknown, server: Server): Promise<Response> {
  const transport = new WebStandardStreamableHTTPServerTransport({ enableJsonResponse: true });
  await server.connect(transport);
  const answering = transport.handleRequest(request, { parsedBody });
  return cancellingOnHangUp(request, () => void server.close(), answering);
}
