import { logFault } from "./events.ts";

/** Ends a request before it reaches MCP. */
export class HttpError extends Error {
  readonly status: number;
  readonly headers: Record<string, string>;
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
export function answerError(error: unknown): Response {
  if (!(error instanceof HttpError)) {
    logFault(error);
    return answerError(new HttpError(500, "Internal error.", { code: -32603 }));
  }
  const { status, headers, code, message } = error;
  return Response.json({ jsonrpc: "2.0", error: { code, message }, id: null }, { status, headers });
}
