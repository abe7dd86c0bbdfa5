import type { RequestContext } from "../../runtime/core/context.ts";
import { startTimer } from "../../runtime/core/timer.ts";
import { EventStream, messageEvent } from "../messages/event-stream.ts";
import type { Outgoing } from "../server/dispatcher.ts";

/**
 * Closing the connection is how a client cancels, but workerd may learn of that only by writing to it.
 * So a slow answer is started early, and written to this often. Only calls are slow, and a call that has
 * started is always answered with 200.
 */
const KEEP_ALIVE_MS = 250;

export function cancellingOnHangUp<T>(
  { signal }: Request,
  cancel: () => void,
  answering: Promise<T>,
): Promise<T> {
  if (signal.aborted) cancel();
  signal.addEventListener("abort", cancel);
  // The listener would keep all that the request made alive until a full collection.
  const stopListening = () => signal.removeEventListener("abort", cancel);
  answering.then(stopListening, stopListening);
  return answering;
}

/** There is no answer once the client has gone. */
export const jsonResponse = (answer: string | undefined): Response =>
  answer === undefined
    ? new Response(null, { status: 499 })
    : new Response(answer, { headers: { "Content-Type": "application/json" } });

/** A slow answer starts with the white space that JSON allows before a value. */
export function padWhenSlow(context: RequestContext, answering: Promise<Response>): Promise<Response> {
  return new Promise((resolve, reject) => {
    const timer = startTimer(context, () => resolve(padded(answering)), KEEP_ALIVE_MS);
    const stop = () => clearTimeout(timer);
    answering.then(resolve, reject);
    answering.then(stop, stop);
  });
}

function padded(answering: Promise<Response>): Response {
  const body = new ReadableStream<Uint8Array>({
    async pull(stream) {
      const answer = await Promise.race([answering, scheduler.wait(KEEP_ALIVE_MS)]);
      if (!answer) return stream.enqueue(new TextEncoder().encode(" "));
      stream.enqueue(await answer.bytes());
      stream.close();
    },
  });
  // Compression would hold the spaces back.
  const headers = {
    "Content-Type": "application/json",
    "Content-Encoding": "identity",
    "Cache-Control": "no-transform",
  };
  return new Response(body, { headers });
}

/** Plain JSON, unless the call is slow or sends a notification before its answer: then an event stream. */
export class StreamWhenSlow {
  readonly #response = Promise.withResolvers<Response>();
  readonly #onGone: () => void;
  #stream?: EventStream;

  constructor(onGone: () => void) {
    this.#onGone = onGone;
  }

  readonly send = (message: Outgoing): void => this.#open().write(messageEvent(message));

  respond(answering: Promise<string | undefined>): Promise<Response> {
    const timer = setInterval(() => this.#open().keepAlive(), KEEP_ALIVE_MS);
    const finish = (answer: string | undefined) => {
      if (!this.#stream) this.#response.resolve(jsonResponse(answer));
      else if (answer !== undefined) this.#stream.write(messageEvent(answer));
    };
    answering.then(finish, this.#response.reject).finally(() => {
      clearInterval(timer);
      this.#stream?.close();
    });
    return this.#response.promise;
  }

  #open(): EventStream {
    if (this.#stream) return this.#stream;
    this.#stream = new EventStream(this.#onGone);
    this.#response.resolve(this.#stream.toResponse());
    return this.#stream;
  }
}
