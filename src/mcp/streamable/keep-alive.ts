const BEAT_MS = 250;

/**
 * Closing the connection is how a client cancels, but workerd may learn of that only by writing to it.
 * So a slow answer is started early, with the white space that JSON allows before a value.
 * Only calls are slow, and a call that has started is always answered with 200.
 */
export function keepAlive(answering: Promise<Response>): Promise<Response> {
  return new Promise((resolve, reject) => {
    const timer = setTimeout(() => resolve(padded(answering)), BEAT_MS);
    answering.then(resolve, reject).finally(() => clearTimeout(timer));
  });
}

function padded(answering: Promise<Response>): Response {
  const body = new ReadableStream<Uint8Array>({
    async pull(stream) {
      const answer = await Promise.race([answering, scheduler.wait(BEAT_MS)]);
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
