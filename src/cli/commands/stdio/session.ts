import { requestWorker } from "../../client/http.ts";
import { eventsOf } from "./lines.ts";

/** A server of the running Worker, and the headers that every request to it carries. */
export interface Target {
  url: string;
  headers: Record<string, string>;
}

/** The answer to a repeated `initialize` is not for the client. */
const REPEATED_ID = "postern-stdio-initialize";

/** The Worker's SSE session, which gives a client from before 2026-07-28 elicitation and cancellation. */
export class Session {
  readonly #target: Target;
  readonly #onMessage: (text: string) => void;
  readonly #signal: AbortSignal;
  #endpoint?: URL;
  #initialize?: object;
  #onRepeated?: () => void;
  #queue = Promise.resolve();

  constructor(target: Target, onMessage: (text: string) => void, signal: AbortSignal) {
    this.#target = target;
    this.#onMessage = onMessage;
    this.#signal = signal;
  }

  /** Sends in order, so that a cancellation cannot overtake its request. */
  send(text: string, initialize?: object): Promise<void> {
    const sending = this.#queue.then(async () => {
      await this.#post(this.#endpoint ?? (await this.#open()), text);
      this.#initialize = initialize ?? this.#initialize;
    });
    this.#queue = sending.catch(() => {});
    return sending;
  }

  /** The Worker ends an idle or old session. The next one must be told again what the client can do. */
  async #open(): Promise<URL> {
    const { url, headers } = this.#target;
    const events = eventsOf(await requestWorker(`${url}/sse`, { headers, signal: this.#signal }));
    const endpoint = new URL((await events.next()).value, url);
    this.#endpoint = endpoint;
    void this.#listen(events);
    if (this.#initialize) {
      const { promise, resolve } = Promise.withResolvers<void>();
      this.#onRepeated = resolve;
      await this.#post(endpoint, JSON.stringify({ ...this.#initialize, id: REPEATED_ID }));
      await promise;
    }
    return endpoint;
  }

  async #listen(events: AsyncIterable<string>): Promise<void> {
    try {
      for await (const text of events) {
        if (this.#onRepeated && JSON.parse(text).id === REPEATED_ID) this.#endRepeat();
        else this.#onMessage(text);
      }
    } catch (error) {
      if (!this.#signal.aborted) console.error(`The session was lost: ${(error as Error).message}`);
    } finally {
      this.#endpoint = undefined;
      this.#endRepeat();
    }
  }

  #endRepeat(): void {
    this.#onRepeated?.();
    this.#onRepeated = undefined;
  }

  async #post(endpoint: URL, body: string): Promise<void> {
    const headers = { ...this.#target.headers, "content-type": "application/json" };
    await (await requestWorker(endpoint, { method: "POST", headers, body })).text();
  }
}
