export const BEAT_MS = 250;

/** Runs at each beat, and may give the answer itself. */
type OnBeat = () => Promise<Response | undefined>;

/**
 * Closing the connection is how a client cancels, but workerd may learn of that only by writing to it.
 * So a slow answer is started early, with the white space that JSON allows before a value.
 * Only calls are slow, and a call that has started is always answered with 200.
 */
export function keepAlive(answering: Promise<Response>, onBeat: OnBeat): Promise<Response> {
  return new Promise((resolve, reject) => {
    const timer = setTimeout(() => resolve(padded(answering, onBeat)), BEAT_MS);
    answering.then(resolve, reject).finally(() => clearTimeout(timer));
  });
}

function padded(answering: Promise<Response>, onBeat: OnBeat): Response {
  const body = new ReadableStream<Uint8Array>({
    async pull(stream) {
      const answer = (await onBeat()) ?? (await Promise.race([answering, scheduler.wait(BEAT_MS)]));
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
