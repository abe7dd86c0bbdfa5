/** A request as a server would understand it: decoded, and without what is free to differ. */
export interface Wire {
  method: string;
  path: string[];
  query: string[][];
  headers: Record<string, string | null>;
  cookies: string[];
  mediaType: string | undefined;
  body: unknown;
}

/** Pairs of one name keep their order. */
const sortedByName = (pairs: Iterable<string[]>): string[][] =>
  [...pairs].toSorted(([a = ""], [b = ""]) => a.localeCompare(b));

export async function readWire(request: Request, headerNames: string[]): Promise<Wire> {
  const url = new URL(request.url);
  const mediaType = request.headers.get("content-type")?.split(";")[0]?.trim().toLowerCase();
  return {
    method: request.method,
    path: url.pathname.split("/").map(decodeURIComponent),
    query: sortedByName(url.searchParams),
    headers: Object.fromEntries(headerNames.map((name) => [name, request.headers.get(name)])),
    cookies: request.headers.get("cookie")?.split("; ").toSorted() ?? [],
    mediaType,
    body: await readBody(request, mediaType ?? ""),
  };
}

async function readBody(request: Request, mediaType: string): Promise<unknown> {
  if (mediaType === "multipart/form-data" || mediaType === "application/x-www-form-urlencoded") {
    const pairs = [];
    for (const [name, part] of await request.formData()) {
      pairs.push([
        name,
        typeof part === "string" ? part : Buffer.from(await part.bytes()).toString("base64"),
      ]);
    }
    return sortedByName(pairs);
  }
  const text = await request.text();
  return /[/+]json$/.test(mediaType) && text ? JSON.parse(text) : text;
}
