import { once } from "node:events";
import { request } from "node:http";
import { afterAll, expect, test } from "vitest";
import { callMessage, OWNER_KEY, startPostern } from "../../support/postern.ts";
import { startUpstream } from "../../support/upstream.ts";

const upstream = await startUpstream();
const spec = `specVersion: 1\ntools: [{ name: get, input: { properties: { id: {} } }, http: { url: "${upstream.url}/{{input.id}}" } }]`;
const postern = await startPostern({
  "specs/a.yaml": spec,
  "postern.yaml": "allowedOrigins: [https://app.example]",
});
afterAll(() => Promise.all([postern.close(), upstream.close()]));

const PING = { jsonrpc: "2.0", id: 1, method: "ping" };
const owner = { authorization: `Bearer ${OWNER_KEY}` };

test("health needs no key and names no server", async () => {
  expect(await (await fetch(`${postern.url}/health`)).json()).toEqual({ status: "ok" });
});

test.each([
  ["a bearer key", "a", owner, 200],
  ["a key in X-API-Key", "a", { "x-api-key": OWNER_KEY }, 200],
  ["no key", "a", {}, 401],
  ["a wrong key", "a", { authorization: `Bearer ${OWNER_KEY}x` }, 401],
  ["a key in the URL", `a/mcp?key=${OWNER_KEY}&`, {}, 401],
  ["an unknown query parameter", "a/mcp?x=1&", owner, 200],
  ["no key and no such server", "b", {}, 401],
  ["no such server", "constructor", owner, 404],
  ["an allowed origin", "a", { ...owner, origin: "https://app.example" }, 200],
  ["its own origin", "a", { ...owner, origin: postern.url }, 200],
  ["another origin", "a", { ...owner, origin: "https://app.example:8443" }, 403],
  ["an opaque origin", "a", { ...owner, origin: "null" }, 403],
])("%s", async (_name, server, headers, status) => {
  expect((await postern.post(server, PING, headers)).status).toBe(status);
});

test("an allowed origin gets CORS, on a preflight and on a refusal", async () => {
  const origin = "https://app.example";
  const headers = {
    origin,
    "access-control-request-method": "POST",
    "access-control-request-headers": "authorization",
  };
  const preflight = await fetch(`${postern.url}/a/mcp`, { method: "OPTIONS", headers });
  expect(Object.fromEntries(preflight.headers)).toMatchObject({
    "access-control-allow-origin": origin,
    "access-control-allow-headers": "authorization",
  });
  const refusal = await postern.post("a", PING, { origin });
  expect([refusal.status, refusal.headers.get("access-control-allow-origin")]).toEqual([401, origin]);
});

test("a local Worker refuses a foreign Host", async () => {
  const status = await new Promise((resolve) => {
    request(`${postern.url}/health`, { headers: { host: "rebound.example" } }, (response) =>
      resolve(response.resume().statusCode),
    ).end();
  });
  expect(status).toBe(403);
});

test.each([
  ["not JSON", "{", 400],
  ["not JSON-RPC", "null", 400],
])("a request that is %s is refused", async (_name, body, status) => {
  expect((await postern.post("a", body)).status).toBe(status);
});

test("a request that is too large is refused before it is read", async () => {
  const headers = { ...owner, "content-type": "application/json", "content-length": 4 * 1024 * 1024 + 1 };
  const sending = request(`${postern.url}/a/mcp`, { method: "POST", headers });
  sending.write("{");
  const [response] = await once(sending, "response");
  sending.destroy();
  expect(response.statusCode).toBe(413);
});

test("GET opens no stream", async () => {
  expect((await fetch(`${postern.url}/a/mcp`, { headers: owner })).status).toBe(405);
});

test("a call leaves one log line, without its arguments", async () => {
  await postern.post("a", callMessage("get", { id: "private-value" }));
  await expect
    .poll(() => postern.logs.filter((line) => line.includes('"tool"')).map((line) => JSON.parse(line)))
    .toEqual([
      {
        event: "call",
        server: "a",
        tool: "get",
        caller: "owner",
        outcome: "ok",
        status: 200,
        upstreamMs: expect.any(Number),
        ms: expect.any(Number),
      },
    ]);
});

test.each(["", "too-short"])("with the owner key set to %j nobody gets in", async (key) => {
  const keyless = await startPostern({ "specs/a.yaml": spec }, { vars: { POSTERN_KEY: key } });
  const { status } = await keyless.post("a", PING, { "x-api-key": key });
  await keyless.close();
  expect(status).toBe(401);
});
