import {
  isLegacyRequest,
  type Server,
  WebStandardStreamableHTTPServerTransport,
} from "@modelcontextprotocol/server";
import { createMcpHandler } from "agents/mcp/server";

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
  return closingOnHangUp(request, server, transport.handleRequest(request, { parsedBody }));
}

export function closingOnHangUp<T>({ signal }: Request, server: Server, answering: Promise<T>): Promise<T> {
  const close = () => void server.close();
  if (signal.aborted) close();
  signal.addEventListener("abort", close);
  // The listener would keep all that the request made alive until a full collection.
  return answering.finally(() => signal.removeEventListener("abort", close));
}
