import * as fc from "fast-check";
import { afterAll, expect, test } from "vitest";
import { startPostern } from "../../support/postern.ts";
import { bundleProbe } from "./probe.ts";

/** Serves a request both ways, if it is one that is served directly. */
const wrapper = await bundleProbe(`
  import { sharedDispatcher } from "./mcp/server/dispatcher.ts";
  import { createServer } from "./mcp/server/server.ts";
  import { asDirectRequest } from "./mcp/streamable/direct.ts";
  import { serveBySdk } from "./mcp/streamable/sdk-http.ts";
  import { stubCatalog } from "./mcp/warm-up/stub-catalog.ts";
  import { stubContext } from "./mcp/warm-up/stub-context.ts";

  const catalog = stubCatalog();
  async function serveBothWays({ headers, body }) {
    const context = stubContext(catalog, catalog.servers.get("warm-up"), () => {});
    const request = new Request("https://warm-up.invalid/mcp", { method: "POST", headers });
    const direct = asDirectRequest(request.headers, body);
    const running = direct && sharedDispatcher(context.endpoint, direct.revision).dispatch(context, direct.message);
    if (!running || running.wasRefused) return null;
    const ours = [200, JSON.parse(await running.answering)];
    const response = await serveBySdk(request, body, createServer(context.endpoint.info, () => ({ context })));
    return { revision: direct.revision, ours, sdk: [response.status, await response.json()] };
  }
  export default { fetch: async (request) => Response.json(await serveBothWays(await request.json())) };
`);
const tools = [{ name: "read", description: "Reads.", http: { url: "http://127.0.0.1:1/" } }];
const postern = await startPostern({ "specs/api.json": { specVersion: 1, tools } }, { wrapper });
afterAll(() => postern.close());

const MODERN = "2026-07-28";
const meta = (name) => `io.modelcontextprotocol/${name}`;
const usually = (usual, ...others) =>
  fc.oneof(
    { arbitrary: fc.constant(usual), weight: 9 },
    { arbitrary: fc.constantFrom(...others), weight: 1 },
  );

const requests = fc
  .tuple(
    fc.boolean(),
    usually("tools/call", "tools/list", "ping"),
    usually("search_tools", "x", "=?base64?eA==?=", 1, undefined),
  )
  .chain(([isModern, method, name]) => {
    const modern = (value, ...others) =>
      isModern ? usually(value, undefined, ...others) : usually(undefined, value, ...others);
    return fc.record({
      headers: fc.record({
        "content-type": usually(
          "application/json",
          "application/json; charset=utf-8",
          "text/plain",
          undefined,
        ),
        accept: usually(
          "application/json, text/event-stream",
          "application/json",
          "text/event-stream",
          "*/*",
          undefined,
        ),
        "mcp-protocol-version": modern(MODERN, "2025-11-25", "2025-03-26", "1999-01-01", "2030-01-01", ""),
        "mcp-method": modern(method, "ping", ""),
        "mcp-name": modern(name, "other", ""),
      }),
      body: fc.record({
        jsonrpc: usually("2.0", "1.0"),
        id: usually(1, "a", 0, null, 1.5, undefined),
        method: fc.constant(method),
        params: fc.record({
          name: fc.constant(name),
          arguments: usually({ query: "items" }, {}, [], undefined),
          requestState: usually(undefined, "x", 1),
          _meta: fc.record({
            progressToken: usually(undefined, 1, "a", {}),
            [meta("protocolVersion")]: modern(MODERN, "2025-11-25", "2030-01-01", 1, null),
            [meta("clientCapabilities")]: modern({}, { elicitation: {} }, { elicitation: 1 }, [], null),
            [meta("clientInfo")]: modern({ name: "a", version: "1" }, {}, "a"),
            [meta("logLevel")]: usually(undefined, "info", "loud"),
          }),
        }),
      }),
    });
  });

test("whatever is served directly gets the answer that the SDK's HTTP transports give", async () => {
  const served = { 2025: 0, [MODERN]: 0 };
  const property = fc.asyncProperty(requests, async (request) => {
    const both = await (await fetch(postern.url, { method: "POST", body: JSON.stringify(request) })).json();
    if (!both) return;
    served[both.revision ?? 2025]++;
    expect(both.ours).toEqual(both.sdk);
  });
  await fc.assert(property, { seed: 1, numRuns: 1000 });
  expect(Math.min(...Object.values(served))).toBeGreaterThan(100);
});
