import type { RequestId } from "@modelcontextprotocol/server";
import { messageEvent } from "../messages/event-stream.ts";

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
export type RequestStatus = { started: RequestId } | { ended: RequestId };
