import { afterAll, beforeEach, expect, test } from "vitest";
import { callMessage, OWNER_KEY, sha256, startPostern } from "../../support/postern.ts";
import { startUpstream } from "../../support/upstream.ts";

const upstream = await startUpstream(({ headers, url }) => ({ json: { url, key: headers["x-key"] } }));
const tool = (name, method = "GET") => ({ name, http: { method, url: upstream.url } });
const key = (name, rules) => ({ name, sha256: sha256(`${name}-key`), servers: ["a"], ...rules });
const tenant = (name) =>
  key(name, { servers: ["tenants"], vars: { tenant: name }, secrets: { KEY: `KEY_${name.toUpperCase()}` } });

const postern = await startPostern(
  {
    "specs/a.json": { specVersion: 1, tools: [tool("get_a"), tool("get_b"), tool("put_a", "PUT")] },
    "specs/tenants.json": {
      specVersion: 1,
      secrets: [{ name: "KEY", perCaller: true }],
      tools: [
        {
          name: "mine",
          http: {
            url: `${upstream.url}/{{caller.vars.tenant}}/{{caller.name}}`,
            headers: { "X-Key": "{{secrets.KEY}}" },
          },
        },
      ],
    },
    "postern.yaml": {
      rateLimit: "off",
      keys: [
        key("some", { tools: ["*_a"] }),
        key("denied", { tools: ["get_*"], denyTools: ["get_b"] }),
        key("reader", { readOnly: true }),
        key("approver", { approver: true }),
        key("current", { expires: "2999-01-01", environments: ["development"] }),
        key("expired", { expires: "2020-01-01T00:00:00Z" }),
        key("elsewhere", { environments: ["production"] }),
        key("doomed"),
        key("marked"),
        ...["acme", "globex", "unset"].map(tenant),
        key("keyless", { servers: ["tenants"], vars: { tenant: "x" } }),
      ],
    },
  },
  { vars: { KEY: "shared-secret", KEY_ACME: "secret-of-acme", KEY_GLOBEX: "secret-of-globex" } },
);
afterAll(() => Promise.all([postern.close(), upstream.close()]));
beforeEach(() => void (upstream.requests.length = 0));

const as = (name, server = "a") => postern.connect(server, { key: `${name}-key` });
const statusOf = async (name, server = "a") =>
  (await postern.post(server, callMessage("get_a"), { "x-api-key": `${name}-key` })).status;

test.each([
  ["some", ["get_a", "put_a"]],
  ["denied", ["get_a"]],
  ["reader", ["get_a", "get_b"]],
  ["approver", []],
  ["current", ["get_a", "get_b", "put_a"]],
])("the key %s lists and calls only %j", async (name, allowed) => {
  const client = await as(name);
  expect((await client.list()).map((each) => each.name)).toEqual(allowed);
  for (const each of ["get_a", "get_b", "put_a", "no_such"]) {
    const outcome = await client.call(each).then(
      ({ isError }) => isError,
      ({ code, message }) => [code, message.includes(`Unknown tool: "${each}".`)],
    );
    expect(outcome).toEqual(allowed.includes(each) ? false : [-32602, true]);
  }
  expect(upstream.requests).toHaveLength(allowed.length);
});

test("a key is refused once expired, in another environment, and on another server", async () => {
  expect([await statusOf("expired"), await statusOf("elsewhere"), await statusOf("some", "tenants")]).toEqual(
    [401, 401, 404],
  );
});

test("tenants calling at once each send their own credential and values", async () => {
  const clients = { acme: await as("acme", "tenants"), globex: await as("globex", "tenants") };
  const names = Array.from({ length: 40 }, (_, index) => (index % 2 ? "acme" : "globex"));
  const results = await Promise.all(names.map((name) => clients[name].call("mine")));
  expect(results.map(({ content }) => JSON.parse(content[0].text))).toEqual(
    names.map((name) => ({ url: `/${name}/${name}`, key: "[redacted]" })),
  );
  expect(new Set(upstream.requests.map(({ url, headers }) => `${url} ${headers["x-key"]}`))).toEqual(
    new Set(["/acme/acme secret-of-acme", "/globex/globex secret-of-globex"]),
  );
});

test("a caller without its own secret or variable never gets another's", async () => {
  for (const client of [
    await as("unset", "tenants"),
    await as("keyless", "tenants"),
    await postern.connect("tenants"),
  ]) {
    expect((await client.call("mine")).text).toMatch(/not set up/);
  }
  expect(upstream.requests).toEqual([]);
});

test("only the owner revokes, and the mark outlives its object's memory", async () => {
  const hash = sha256("doomed-key");
  const revoke = async (by) =>
    (
      await fetch(`${postern.url}/admin/keys/${hash}/revoke`, {
        method: "POST",
        headers: { "x-api-key": by },
      })
    ).status;
  expect([await revoke("some-key"), await statusOf("doomed")]).toEqual([403, 200]);
  expect([await revoke(OWNER_KEY), await statusOf("doomed")]).toEqual([200, 401]);
  await postern.evict("Limiter", `key:${hash}`);
  const objects = await postern.miniflare.getDurableObjectNamespace("LIMITER");
  expect(await objects.getByName(`key:${hash}`).isRevoked()).toBe(true);
});

test("a revocation made elsewhere arrives within 10 s, with limits off", async () => {
  expect(await statusOf("marked")).toBe(200);
  const objects = await postern.miniflare.getDurableObjectNamespace("LIMITER");
  await objects.getByName(`key:${sha256("marked-key")}`).revoke();
  await expect.poll(() => statusOf("marked"), { timeout: 10_000, interval: 500 }).toBe(401);
});
