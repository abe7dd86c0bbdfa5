import type { ObjectContext } from "./context.ts";
import { faultEvent } from "./events.ts";

/** Ends a request before it reaches a tool. */
export class HttpError extends Error {
  readonly status: number;
  readonly headers: Record<string, string>;
  /** JSON-RPC's. */
  readonly code: number;

  constructor(
    status: number,
    message: string,
    options: { headers?: Record<string, string>; code?: number } = {},
  ) {
    super(message);
    this.status = status;
    this.headers = options.headers ?? {};
    this.code = options.code ?? -32000;
  }
}

/** In JSON-RPC's form, which is what MCP clients show to their users. */
export function errorResponse(error: unknown, context: ObjectContext): Response {
  if (!(error instanceof HttpError)) {
    context.onEvent(faultEvent(error));
    return errorResponse(new HttpError(500, "Internal error.", { code: -32603 }), context);
  }
  const { status, headers, code, message } = error;
  return Response.json({ jsonrpc: "2.0", error: { code, message }, id: null }, { status, headers });
}
