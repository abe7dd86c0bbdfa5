import { ToolError } from "../core/tool-error.ts";

/** A body is held as bytes, as text and parsed, and all calls share the isolate's 128 MB. */
const MAX_BYTES_HELD = 24 * 1024 * 1024;

/** A body up to this size is always let through, so that large ones cannot crowd out ordinary calls. */
const SMALL_BYTES = 64 * 1024;

/** Longer than any call. A request that the runtime kills never gets to release its share. */
const ABANDONED_AFTER_MS = 150_000;

const open = new Set<MemoryBudget>();
let bytesHeld = 0;

/** One call's share of the memory for bodies. Under pressure a call is refused; the isolate lives. */
export class MemoryBudget {
  #asked = 0;
  #bytes = 0;
  #takenAt = 0;

  readonly take = (bytes: number): void => {
    if ((this.#asked += bytes) <= SMALL_BYTES) return;
    const now = Date.now();
    if (bytesHeld + bytes > MAX_BYTES_HELD) {
      for (const other of open) if (now - other.#takenAt > ABANDONED_AFTER_MS) other.release();
    }
    if (bytesHeld + bytes > MAX_BYTES_HELD) {
      this.release();
      throw new ToolError("unavailable", "The server is busy with other large requests and responses.", {
        retry: "Try again in a few seconds.",
      });
    }
    open.add(this);
    bytesHeld += bytes;
    this.#bytes += bytes;
    this.#takenAt = now;
  };

  release(): void {
    if (!open.delete(this)) return;
    bytesHeld -= this.#bytes;
    this.#bytes = 0;
  }
}

const messageSizes = new WeakMap<Request, number>();

/** Says roughly how much memory a request's message takes once parsed. */
export function noteMessageSize(request: Request, bytes: number): void {
  if (bytes > SMALL_BYTES) messageSizes.set(request, bytes);
}

const messages = new WeakMap<Request, { budget: MemoryBudget; calls: number }>();

/** Counts a request's message once, however many calls of a batch share it. Gives the function that lets go. */
export function holdMessage(request: Request): () => void {
  // One that a session relayed is known only by its length.
  const bytes = messageSizes.get(request) ?? Number(request.headers.get("content-length"));
  if (bytes <= SMALL_BYTES) return () => {};
  const held = messages.get(request) ?? { budget: new MemoryBudget(), calls: 0 };
  if (held.calls === 0) held.budget.take(bytes);
  held.calls++;
  messages.set(request, held);
  return () => {
    if (--held.calls === 0) held.budget.release();
  };
}
