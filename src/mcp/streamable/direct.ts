import {
  isJsonContentType,
  isJSONRPCRequest,
  type JSONRPCRequest,
  PROTOCOL_VERSION_META_KEY,
  SUPPORTED_PROTOCOL_VERSIONS,
} from "@modelcontextprotocol/server";

export const MODERN_VERSION = "2026-07-28";

export interface DirectRequest {
  message: JSONRPCRequest;
  /** Absent before 2026-07-28. */
  revision?: typeof MODERN_VERSION;
  /** The client asked for progress, and accepts the event stream that carries it. */
  wantsProgress: boolean;
}

/**
 * A call or a listing in whose headers the SDK's HTTP transports would find no fault. They parse a message
 * many times to learn what it is, so such a request goes directly to the SDK's server.
 */
export function asDirectRequest(headers: Headers, message: unknown): DirectRequest | undefined {
  if (!isJsonContentType(headers.get("content-type")) || !isJSONRPCRequest(message)) return undefined;
  if (message.method !== "tools/call" && message.method !== "tools/list") return undefined;

  const meta = message.params?._meta ?? {};
  const version = headers.get("mcp-protocol-version");
  const accept = headers.get("accept") ?? "";
  const acceptsStream = accept.includes("text/event-stream");
  const wantsProgress = acceptsStream && meta.progressToken !== undefined;

  if (PROTOCOL_VERSION_META_KEY in meta) {
    const isModern = version === MODERN_VERSION && meta[PROTOCOL_VERSION_META_KEY] === version;
    return isModern && mirrorsBody(headers, message)
      ? { message, revision: version, wantsProgress }
      : undefined;
  }
  const isSupported = version === null || SUPPORTED_PROTOCOL_VERSIONS.includes(version);
  return isSupported && acceptsStream && accept.includes("application/json")
    ? { message, wantsProgress }
    : undefined;
}

/** A name that is sent as `=?base64?…?=` is left for the SDK to decode. */
function mirrorsBody(headers: Headers, { method, params }: JSONRPCRequest): boolean {
  if (headers.get("mcp-method") !== method) return false;
  const name = headers.get("mcp-name");
  return method !== "tools/call" || (name !== null && name === params?.name && !name.startsWith("=?"));
}
