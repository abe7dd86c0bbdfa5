import type { JSONRPCMessage } from "@modelcontextprotocol/server";

/** More than the largest result, so that one of those can wait behind another. */
const MAX_UNREAD_BYTES = 16 * 1024 * 1024;
const HEADERS = {
  "Content-Type": "text/event-stream",
  "Cache-Control": "no-store, no-transform",
  "X-Accel-Buffering": "no",
};
const encoder = new TextEncoder();

/** `data` must be one line. */
export const serverSentEvent = (type: string, data: string): Uint8Array =>
  encoder.encode(`event: ${type}\ndata: ${data}\n\n`);

/** Takes a message or its JSON text, which holds no line break. */
export const messageEvent = (message: JSONRPCMessage | string): Uint8Array =>
  serverSentEvent("message", typeof message === "string" ? message : JSON.stringify(message));

/** A response of server-sent events. It calls `onGone` if the client leaves or stops reading. */
export class EventStream {
  readonly #body: ReadableStream<Uint8Array>;
  readonly #onGone: () => void;
  /** Kept here and handed over one at a time, because what the runtime has taken cannot be dropped. */
  #events: Uint8Array[] = [];
  #unreadBytes = 0;
  #isClosed = false;
  #wake = () => {};

  constructor(onGone: () => void) {
    this.#onGone = onGone;
    this.#body = new ReadableStream(
      { pull: (stream) => this.#pull(stream), cancel: onGone },
      { highWaterMark: 0 },
    );
  }

  toResponse(): Response {
    return new Response(this.#body, { headers: HEADERS });
  }

  write(event: Uint8Array): void {
    if (this.#isClosed) return;
    if (this.#unreadBytes > MAX_UNREAD_BYTES) {
      this.#events = [];
      this.close();
      return this.#onGone();
    }
    this.#events.push(event);
    this.#unreadBytes += event.length;
    this.#wake();
  }

  /** Sent only when nothing is waiting, so that it is never what cuts off a slow reader. */
  keepAlive(): void {
    if (this.#events.length === 0) this.write(encoder.encode(": keep-alive\n\n"));
  }

  /** Ends the stream after what is waiting. */
  close(): void {
    this.#isClosed = true;
    this.#wake();
  }

  async #pull(stream: ReadableStreamDefaultController<Uint8Array>): Promise<void> {
    if (this.#events.length === 0 && !this.#isClosed) await new Promise<void>((wake) => (this.#wake = wake));
    const event = this.#events.shift();
    if (!event) return stream.close();
    this.#unreadBytes -= event.length;
    stream.enqueue(event);
  }
}
