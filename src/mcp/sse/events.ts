import type { JSONRPCMessage, RequestId } from "@modelcontextprotocol/server";

const encoder = new TextEncoder();

/** JSON text holds no line break, so a message is always one `data` line. */
export const messageEvent = (message: JSONRPCMessage): Uint8Array =>
  encoder.encode(`event: message\ndata: ${JSON.stringify(message)}\n\n`);

export const endpointEvent = (path: string): Uint8Array =>
  encoder.encode(`event: endpoint\ndata: ${path}\n\n`);

export const keepAliveComment = (): Uint8Array => encoder.encode(": keep-alive\n\n");

/** Without it, the client would wait for the answer until its own timeout. */
export const interruptedEvent = (id: RequestId): Uint8Array =>
  messageEvent({
    jsonrpc: "2.0",
    id,
    error: {
      code: -32603,
      message:
        "The request was interrupted. If it was a write, it may have happened: check before you try again.",
    },
  });

/** The session's socket carries events in binary frames, and these in text frames. */
export type Progress = { started: RequestId } | { ended: RequestId };
