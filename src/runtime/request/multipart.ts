export interface FormPart {
  name: string;
  filename?: string;
  contentType?: string;
  content: string | Uint8Array;
}

const quoted = (text: string): string => `"${text.replace(/["\\\r\n]/g, encodeURIComponent)}"`;

/** RFC 7578. `FormData` will not do: it rewrites line breaks, and cannot type a part that is not a file. */
export function encodeMultipart(
  mediaType: string,
  parts: FormPart[],
): { contentType: string; content: Blob } {
  const boundary = `postern-${crypto.randomUUID()}`;
  const chunks = parts.flatMap(({ name, filename, contentType, content }) => [
    `--${boundary}\r\nContent-Disposition: form-data; name=${quoted(name)}`,
    filename === undefined ? "" : `; filename=${quoted(filename)}`,
    contentType === undefined ? "" : `\r\nContent-Type: ${contentType.replace(/[\r\n]/g, "")}`,
    "\r\n\r\n",
    content,
    "\r\n",
  ]);
  const essence = mediaType.replace(/;\s*boundary=[^;]*/i, "");
  return {
    contentType: `${essence}; boundary=${boundary}`,
    content: new Blob([...chunks, `--${boundary}--\r\n`]),
  };
}
