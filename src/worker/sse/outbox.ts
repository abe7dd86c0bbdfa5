import { MAX_UNREAD_BYTES } from "./limits.ts";

/** The body of an event stream, which gives up on a client that does not read it. */
export class Outbox {
  readonly body: ReadableStream;
  readonly #writer: WritableStreamDefaultWriter;
  readonly #onGone: () => void;
  #unreadBytes = 0;

  constructor(onGone: () => void) {
    const { readable, writable } = new IdentityTransformStream();
    this.body = readable;
    this.#writer = writable.getWriter();
    this.#onGone = onGone;
  }

  write(event: Uint8Array): void {
    if (this.#unreadBytes > MAX_UNREAD_BYTES) return this.#onGone();
    const { length } = event;
    this.#unreadBytes += length;
    this.#writer.write(event).then(() => (this.#unreadBytes -= length), this.#onGone);
  }

  /** Ends the stream after what is waiting, unless that is too much to keep. */
  close(): void {
    const closing = this.#unreadBytes > MAX_UNREAD_BYTES ? this.#writer.abort() : this.#writer.close();
    closing.catch(() => {}); // the client has gone
  }
}
