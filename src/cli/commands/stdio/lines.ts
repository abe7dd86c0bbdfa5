/** Splits at line feeds only. `node:readline` also splits at U+2028, which a JSON string may hold. */
export async function* linesOf(chunks: AsyncIterable<Uint8Array>): AsyncGenerator<string> {
  const decoder = new TextDecoder();
  let unfinished = "";
  for await (const chunk of chunks) {
    const lines = decoder.decode(chunk, { stream: true }).split("\n");
    lines[0] = unfinished + lines[0];
    unfinished = lines.pop() ?? "";
    yield* lines;
  }
  if (unfinished) yield unfinished;
}

/** The data of each of the Worker's server-sent events, which is always one line. */
export async function* eventsOf({ body }: Response): AsyncGenerator<string> {
  if (!body) return;
  for await (const line of linesOf(body))
    if (line.startsWith("data:")) yield line.slice("data:".length).trim();
}
