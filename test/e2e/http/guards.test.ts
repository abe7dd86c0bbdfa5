import { afterAll, describe, expect, onTestFinished, test } from "vitest";
import { bearer } from "../../support/identities.ts";
import { officialClient } from "../../support/oauth.ts";
import { OWNER_KEY, startPostern } from "../../support/postern.ts";

const spec = { specVersion: 1, tools: [{ name: "read", http: { url: "https://api.example/" } }] };
const files = { "specs/shop.json": spec, "specs/open.json": { ...spec, access: "public" } };
const deployed = await startPostern(files, { vars: { POSTERN_LOCAL: "" } });
const local = await startPostern({ ...files, "postern.yaml": "hostnames: [tunnel.example]" });
afterAll(() => Promise.all([deployed.close(), local.close()]));

const owner = bearer(OWNER_KEY);
const ping = (worker, url, headers = {}) =>
  worker.miniflare.dispatchFetch(url, {
    method: "POST",
    headers: {
      "content-type": "application/json",
      accept: "application/json, text/event-stream",
      ...headers,
    },
    body: JSON.stringify({ jsonrpc: "2.0", id: 1, method: "ping" }),
  });

describe("plain http", () => {
  const form = { method: "POST", body: `key=${OWNER_KEY}&decision=allow` };

  test.each([
    ["/shop/mcp", { method: "POST", headers: owner }],
    ["/shop/mcp/", { method: "POST", headers: { "x-api-key": OWNER_KEY } }],
    ["/shop/mcp", { method: "POST", headers: { ...owner, "x-forwarded-proto": "https" } }],
    ["/shop/mcp", { method: "POST" }],
    ["/open/mcp", { method: "POST", headers: owner }],
    ["/shop/sse", { headers: owner }],
    ["/admin/status", { headers: owner }],
    ["/", {}],
    ["/console/view", { headers: owner }],
    ["/approve/token", {}],
    ["/approve/token", form],
    ["/authorize", form],
    ["/token", form],
  ])("is refused at %s (%#)", async (path, init) => {
    const response = await deployed.miniflare.dispatchFetch(`http://mcp.example${path}`, init);
    expect([response.status, await response.text()]).toEqual([403, expect.stringContaining("Use https")]);
  });

  test("serves what takes no key, and loopback", async () => {
    const responses = await Promise.all([
      deployed.miniflare.dispatchFetch("http://mcp.example/health"),
      ping(deployed, "http://mcp.example/open/mcp"),
      ping(deployed, "http://localhost/shop/mcp", owner),
    ]);
    expect(responses.map(({ status }) => status)).toEqual([200, 200, 200]);
  });

  test.each([
    ["https", 200],
    ["http", 403],
  ])("from a tunnel that was reached by %s gets %i from a local Worker", async (scheme, status) => {
    const headers = { ...owner, "x-forwarded-proto": scheme };
    expect((await ping(local, "http://tunnel.example/shop/mcp", headers)).status).toBe(status);
  });
});

describe("an origin", () => {
  const url = "https://mcp.example/shop/mcp";

  test.each(["https://claude.ai", "https://chatgpt.com"])(
    "%s is challenged and served, once deployed",
    async (origin) => {
      const { status, headers } = await ping(deployed, url, { origin });
      expect([status, headers.get("www-authenticate")]).toEqual([
        401,
        expect.stringContaining("resource_metadata"),
      ]);
      expect((await ping(deployed, url, { ...owner, origin })).status).toBe(200);
      expect((await local.post("shop", {}, { ...owner, origin })).status).toBe(403);
    },
  );

  test.each(["https://claude.ai.example", "http://claude.ai"])("%s is refused and logged", async (origin) => {
    expect((await ping(deployed, url, { ...owner, origin })).status).toBe(403);
    await expect.poll(() => deployed.logs.join()).toContain(`The origin ${origin} was refused`);
  });
});

test.each(["2026", "2025", "sse"])("a URL that ends in a slash serves a %s client", async (via) => {
  const options = { requestInit: { headers: owner } };
  const { client, transport } = officialClient(`${local.url}/shop`, via, options, "/");
  onTestFinished(() => client.close());
  await client.connect(transport);
  expect((await client.listTools()).tools.map(({ name }) => name)).toEqual(["read"]);
});
