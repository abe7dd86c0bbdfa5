import { RpcTarget } from "cloudflare:workers";
import type { RequestId } from "@modelcontextprotocol/server";

/** What connects one running request to its session. The runner calls `send` and `next`, by RPC. */
export class RequestChannel extends RpcTarget {
  readonly #emit: (event: Uint8Array) => void;
  readonly #replies: string[] = [];
  #question?: RequestId;
  #isClosed = false;
  #wake = () => {};

  constructor(emit: (event: Uint8Array) => void) {
    super();
    this.#emit = emit;
  }

  /** `question` is the id of the reply that this event asks for. */
  async send(event: Uint8Array, question?: RequestId): Promise<void> {
    this.#question = question ?? this.#question;
    this.#emit(event);
  }

  /** The client's next reply as JSON text, or nothing once the request is cancelled or the session ends. */
  async next(): Promise<string | undefined> {
    if (!this.#isClosed && this.#replies.length === 0) await new Promise<void>((wake) => (this.#wake = wake));
    return this.#isClosed ? undefined : this.#replies.shift();
  }

  offerReply(id: RequestId, text: string): void {
    if (id !== this.#question) return;
    this.#question = undefined;
    this.#replies.push(text);
    this.#wake();
  }

  close(): void {
    this.#isClosed = true;
    this.#wake();
  }
}
