import { keepAliveComment } from "./events.ts";
import { MAX_UNREAD_BYTES } from "./limits.ts";

/** The body of an event stream, which gives up on a client that does not read it. */
export class Outbox {
  readonly body: ReadableStream<Uint8Array>;
  readonly #onGone: () => void;
  /** Kept here and handed over one at a time, because what the runtime has taken cannot be dropped. */
  #events: Uint8Array[] = [];
  #unreadBytes = 0;
  #isClosed = false;
  #wake = () => {};

  constructor(onGone: () => void) {
    this.#onGone = onGone;
    this.body = new ReadableStream(
      { pull: (stream) => this.#pull(stream), cancel: onGone },
      { highWaterMark: 0 },
    );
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

  /** Only into an empty outbox, so that it is never what cuts off a slow reader. */
  keepAlive(): void {
    if (this.#events.length === 0) this.write(keepAliveComment());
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
