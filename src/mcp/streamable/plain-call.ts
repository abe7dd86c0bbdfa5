import {
  isJsonContentType,
  isJSONRPCRequest,
  type JSONRPCMessage,
  type JSONRPCRequest,
  PROTOCOL_VERSION_META_KEY,
  type Server,
  SUPPORTED_PROTOCOL_VERSIONS,
  type Transport,
} from "@modelcontextprotocol/server";

/**
 * Whether this is one 2025-era call in which the SDK's HTTP transport would find no fault. That transport
 * parses a message seven times to learn what it is, so such a call goes straight to the SDK's server.
 * Anything else goes through the transport, which also words every refusal.
 */
export function isPlainCall({ headers }: Request, message: unknown): message is JSONRPCRequest {
  const version = headers.get("mcp-protocol-version");
  if (version !== null && !SUPPORTED_PROTOCOL_VERSIONS.includes(version)) return false;
  const accept = headers.get("accept") ?? "";
  return (
    accept.includes("application/json") &&
    accept.includes("text/event-stream") &&
    isJsonContentType(headers.get("content-type")) &&
    isJSONRPCRequest(message) &&
    message.method === "tools/call" &&
    message.params?._meta?.[PROTOCOL_VERSION_META_KEY] === undefined
  );
}

/** The server's answer to one request. Without a session it knows of no client that it could ask anything. */
export async function answerOf(server: Server, request: JSONRPCRequest): Promise<JSONRPCMessage> {
  const { promise: answer, resolve } = Promise.withResolvers<JSONRPCMessage>();
  const transport: Transport = {
    start: async () => {},
    send: async (message) => resolve(message),
    close: async () => transport.onclose?.(),
  };
  await server.connect(transport);
  transport.onmessage?.(request);
  return answer;
}
