import { EventStream, messageEvent } from "../messages/event-stream.ts";
import type { RequestTransport } from "../server/transport.ts";

/**
 * Closing the connection is how a client cancels, but workerd may learn of that only by writing to it.
 * So a slow answer is started early, and written to this often. Only calls are slow, and a call that has
 * started is always answered with 200.
 */
const KEEP_ALIVE_MS = 250;

/** There is no answer once the client has gone. */
export const jsonResponse = (answer: string | undefined): Response =>
  answer === undefined
    ? new Response(null, { status: 499 })
    : new Response(answer, { headers: { "Content-Type": "application/json" } });

/** A slow answer starts with the white space that JSON allows before a value. */
export function padWhenSlow(answering: Promise<Response>): Promise<Response> {
  return new Promise((resolve, reject) => {
    const timer = setTimeout(() => resolve(padded(answering)), KEEP_ALIVE_MS);
    answering.then(resolve, reject).finally(() => clearTimeout(timer));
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
export function streamWhenSlow(
  answering: Promise<string | undefined>,
  transport: RequestTransport,
): Promise<Response> {
  return new Promise((resolve, reject) => {
    let stream: EventStream | undefined;
    function open(): EventStream {
      if (stream) return stream;
      stream = new EventStream(() => void transport.close());
      resolve(stream.toResponse());
      return stream;
    }
    function finish(answer: string | undefined): void {
      if (!stream) resolve(jsonResponse(answer));
      else if (answer !== undefined) stream.write(messageEvent(answer));
    }
    const timer = setInterval(() => open().keepAlive(), KEEP_ALIVE_MS);
    transport.onOutgoing = (message) => open().write(messageEvent(message));
    answering.then(finish, reject).finally(() => {
      clearInterval(timer);
      stream?.close();
    });
  });
}
