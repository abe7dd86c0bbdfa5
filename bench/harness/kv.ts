import { buffer } from "node:stream/consumers";
import { listen, type Listening } from "./listen.ts";

/** What workerd's KV binding talks to. It runs outside the measured process, as Cloudflare's does. */
export function startKv(): Promise<Listening> {
  const values = new Map<string, Buffer>();
  return listen(async (request, response) => {
    const { pathname, searchParams } = new URL(request.url ?? "", "http://kv");
    const key = decodeURIComponent(pathname.slice(1));
    if (request.method === "PUT") values.set(key, await buffer(request));
    if (request.method === "DELETE") values.delete(key);
    if (request.method !== "GET") return response.end();
    if (key) return response.writeHead(values.has(key) ? 200 : 404).end(values.get(key));

    const names = [...values.keys()].filter((name) => name.startsWith(searchParams.get("prefix") ?? ""));
    return response.end(JSON.stringify({ keys: names.map((name) => ({ name })), list_complete: true }));
  });
}
