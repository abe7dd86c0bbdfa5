import { once } from "node:events";
import { createServer } from "node:http";
import { buffer } from "node:stream/consumers";

/**
 * A real HTTP server on loopback that records its requests. `answer(request, response)` returns
 * `{status, headers, json or body}`, or returns nothing and uses Node's `response` itself.
 */
export async function startUpstream(answer = (_request, _response) => ({ json: { ok: true } })) {
  const server = createServer(async (incoming, response) => {
    const bytes = await buffer(incoming);
    const { pathname: path, searchParams: query } = new URL(`http://upstream${incoming.url}`);
    const { method, url, headers } = incoming;
    const request = { method, url, path, query, headers, bytes, body: bytes.toString() };
    upstream.requests.push(request);

    const reply = await upstream.answer(request, response);
    if (!reply) return;
    const type = "json" in reply ? { "content-type": "application/json" } : {};
    response.statusCode = reply.status ?? 200;
    response.setHeaders(new Map(Object.entries({ ...type, ...reply.headers })));
    response.end("json" in reply ? JSON.stringify(reply.json) : reply.body);
  });
  await once(server.listen(0, "127.0.0.1"), "listening");

  const host = `127.0.0.1:${server.address().port}`;
  const upstream = {
    host,
    url: `http://${host}`,
    requests: [],
    /** May be replaced between calls. */
    answer,
    close() {
      server.closeAllConnections();
      return new Promise((resolve) => server.close(resolve));
    },
  };
  return upstream;
}
