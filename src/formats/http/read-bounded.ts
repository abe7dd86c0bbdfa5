/**
 * The whole body, or undefined once it is known to be over `maxBytes`, counted after decompression. `onBytes`
 * is called with each chunk's size before it is kept, and may throw. `chunks` keeps what had arrived of a body
 * of unknown length.
 */
export async function readBounded(
  message: Request | Response,
  maxBytes: number,
  onBytes?: (count: number) => void,
  chunks: Uint8Array[] = [],
): Promise<Uint8Array | undefined> {
  // The runtime enforces `Content-Length` on an uncompressed body, so it can be read in one cheaper step.
  const { headers } = message;
  const declared = headers.has("content-encoding") ? null : headers.get("content-length");
  if (declared !== null && /^\d+$/.test(declared) && !headers.has("transfer-encoding")) {
    if (Number(declared) > maxBytes) return undefined;
    onBytes?.(Number(declared));
    return new Uint8Array(await message.arrayBuffer());
  }

  let length = 0;
  for await (const chunk of (message.body ?? []) as AsyncIterable<Uint8Array>) {
    length += chunk.length;
    if (length > maxBytes) return undefined;
    onBytes?.(chunk.length);
    chunks.push(chunk);
  }
  return new Blob(chunks).bytes();
}
