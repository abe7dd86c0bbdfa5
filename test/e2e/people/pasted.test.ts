import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { Client, StreamableHTTPClientTransport } from "@modelcontextprotocol/client";
import { Client as ClientV1 } from "@modelcontextprotocol/sdk/client/index.js";
import { SSEClientTransport } from "@modelcontextprotocol/sdk/client/sse.js";
import { ElicitRequestSchema } from "@modelcontextprotocol/sdk/types.js";
import { afterAll, describe, expect, test } from "vitest";
import { tokenIn } from "../../support/clients.ts";
import { keyEntry, keyOf } from "../../support/identities.ts";
import { oauthSteps } from "../../support/oauth.ts";
import { askAdmin, bearerOf, startDeployment, STORAGE_KEY, VARS } from "../../support/people.ts";
import { startUpstream } from "../../support/upstream.ts";
import { linkIn, newVisitor } from "../../support/visitor.ts";

const api = await startUpstream((request) =>
  bearerOf(request).startsWith("stale")
    ? { status: 401, json: { error: "expired" } }
    : { json: { seen: api.requests.map(bearerOf) } },
);
const elsewhere = await startUpstream();

function specFor({ url }, more = {}) {
  const http = { url, headers: { Authorization: "Bearer {{secrets.TOKEN}}" } };
  const tools = [
    { name: "read", http },
    { name: "pay", http: { ...http, method: "POST" }, confirm: true },
  ];
  return { specVersion: 1, scripts: true, secrets: [{ name: "TOKEN", perCaller: true }], tools, ...more };
}

const NAMES = ["ada", "bob", "cy", "di", "ed", "flo", "gus", "hal", "ivy", "jo", "kim"];
const postern = await startDeployment(
  {
    "specs/a.json": specFor(api),
    "specs/b.json": specFor(elsewhere),
    "specs/open.json": specFor(api, { access: "public" }),
    "postern.yaml": {
      keys: [
        ...NAMES.map((name) => keyEntry(name, { servers: ["a", "b"] })),
        keyEntry("bot", { servers: ["a"], secrets: { TOKEN: "BOT_TOKEN" } }),
        keyEntry("boss", { servers: ["a"], approver: true }),
      ],
    },
  },
  { vars: { ...VARS, BOT_TOKEN: "the-bots-own-4f9a7c1e" } },
);
afterAll(() => Promise.all([postern.close(), api.close(), elsewhere.close()]));

const valueOf = (name) => `${name}-9f8e7d6c5b4a39281706`;
const store = (name, body = valueOf(name), path = "a/credentials/TOKEN", method = "PUT") =>
  fetch(`${postern.url}/${path}`, {
    method,
    body,
    headers: name ? { authorization: `Bearer ${keyOf(name)}` } : {},
  });
const call = async (name, tool = "read", input = {}, server = "a") =>
  (await postern.connect(server, { key: keyOf(name) })).call(tool, input);
const lastSent = () => bearerOf(api.requests.at(-1));

test("without a credential a call gives a link, and sends nothing", async () => {
  const result = await call("ada");
  expect(result.isError).toBe(true);
  expect(linkIn(result)).toMatch(`${postern.url}/connect/a/`);
  expect(api.requests).toEqual([]);
});

test("each caller's own is sent, to its own hosts, and nobody is shown any", async () => {
  expect((await store("ada", `${valueOf("ada")}\r\n`)).status).toBe(204);
  await store("bob");
  await call("ada");
  expect(lastSent()).toBe(valueOf("ada"));
  expect((await call("bob")).text).toContain(`{"seen":["[redacted]","[redacted]"]}`);
  expect(lastSent()).toBe(valueOf("bob"));
  expect(linkIn(await call("ada", "read", {}, "b"))).toBeDefined();
  expect(elsewhere.requests).toEqual([]);
});

test("DELETE removes the caller's own alone", async () => {
  expect((await store("bob", null, undefined, "DELETE")).status).toBe(204);
  expect(linkIn(await call("bob"))).toBeDefined();
  expect((await call("ada")).isError).toBe(false);
});

test.each([
  ["no key", [null], 401],
  ["a stranger on a public server", [null, undefined, "open/credentials/TOKEN"], 401],
  ["a key that a public server does not name", ["ada", undefined, "open/credentials/TOKEN"], 401],
  ["an approver", ["boss"], 403],
  ["a key that names a Worker secret", ["bot"], 409],
  ["another name", ["ada", undefined, "a/credentials/BOT_TOKEN"], 404],
  ["a short value", ["ada", "short"], 400],
  ["two lines", ["ada", "a-good-start\nx-evil: 1"], 400],
  ["a Postern key", ["ada", `postern_${"0".repeat(64)}`], 400],
  ["a long value", ["ada", "x".repeat(8193)], 413],
])("storing is refused for %s", async (_, args, status) => {
  expect((await store(...args)).status).toBe(status);
});

test("a caller can store 30 times a minute", async () => {
  const answers = await Promise.all(Array.from({ length: 32 }, () => store("cy")));
  expect(answers.filter(({ status }) => status === 429)).toHaveLength(2);
});

test("replacing a credential voids a confirmation", async () => {
  await store("di");
  const confirmation = tokenIn(await call("di", "pay"));
  await store("di", valueOf("another-account"));
  const before = api.requests.length;
  const refused = await call("di", "pay", { confirmation });
  expect([refused.isError, api.requests.length]).toEqual([true, before]);
  expect((await call("di", "pay", { confirmation: tokenIn(refused) })).isError).toBe(false);
});

test("a script is given the link, and its queued calls are bound to the account", async () => {
  const run = (input = {}) => call("kim", "run_write_script", { code: `await call("pay")`, ...input });
  expect(linkIn(await run())).toBeDefined();
  await store("kim");
  const confirmation = tokenIn(await run());
  await store("kim", valueOf("another-account"));
  const before = api.requests.length;
  expect((await run({ confirmation })).text).toContain("has changed since");
  expect(api.requests).toHaveLength(before);
});

test("a value that the API rejects is sent once, and gives the link", async () => {
  await store("ed", valueOf("stale"));
  const before = api.requests.length;
  expect(linkIn(await call("ed"))).toBeDefined();
  expect(api.requests).toHaveLength(before + 1);
});

describe("the link", () => {
  test("can be finished only by the caller that it was made for", async () => {
    const link = linkIn(await call("flo"));
    const other = await newVisitor().go(link);
    expect(other.text).not.toMatch(/flo|TOKEN/);
    await other.press("Continue", { key: keyOf("bob") });
    expect([other.status, other.text]).toEqual([403, expect.stringContaining("made for someone else")]);

    const flo = await newVisitor().go(link);
    await flo.press("Continue", { key: keyOf("flo") });
    expect((await flo.press("Save", { value: "short" })).text).toContain("under 8 characters");
    await flo.press("Save", { value: valueOf("flo") });
    expect(flo.text).toContain("You are connected");
    expect(flo.html).not.toContain(valueOf("flo"));
    await call("flo");
    expect(lastSent()).toBe(valueOf("flo"));

    const forged = { method: "POST", body: "sign-out=yes", headers: { origin: "https://evil.example" } };
    expect((await flo.go(link, forged)).status).toBe(403);
    await flo.go(`${postern.url}/connect`);
    await flo.press("Remove");
    expect(linkIn(await call("flo"))).toBe(link);
  });

  test.each([
    ["gus", "accept", false],
    ["hal", "decline", true],
  ])("is put to the user of a client that takes links: %s would %s", async (name, action, isError) => {
    const options = {
      capabilities: { elicitation: { url: {} } },
      versionNegotiation: { mode: { pin: "2026-07-28" } },
    };
    const client = new Client({ name: "test", version: "1" }, options);
    const asked = [];
    client.setRequestHandler("elicitation/create", async ({ params }) => {
      asked.push(params.url);
      if (action === "accept") await store(name);
      return { action };
    });
    const requestInit = { headers: { "x-api-key": keyOf(name) } };
    await client.connect(new StreamableHTTPClientTransport(new URL(`${postern.url}/a/mcp`), { requestInit }));
    const result = await client.callTool({ name: "read", arguments: {} });
    await client.close();
    expect(asked).toEqual([expect.stringContaining("/connect/a/")]);
    expect(result.isError ?? false).toBe(isError);
    expect(linkIn(result.content[0])).toBe(isError ? asked[0] : undefined);
  });

  test("is put to the user over SSE too, and then given as text", async () => {
    const client = new ClientV1(
      { name: "test", version: "1" },
      { capabilities: { elicitation: { url: {} } } },
    );
    const asked = [];
    client.setRequestHandler(ElicitRequestSchema, ({ params }) => (asked.push(params), { action: "accept" }));
    const requestInit = { headers: { "x-api-key": keyOf("hal") } };
    await client.connect(new SSEClientTransport(new URL(`${postern.url}/a/sse`), { requestInit }));
    const result = await client.callTool({ name: "read", arguments: {} });
    await client.close();
    expect(asked).toMatchObject([{ mode: "url", url: linkIn(result.content[0]) }]);
  });

  test("is offered while an app signs in with a key", async () => {
    const steps = oauthSteps(postern.url);
    const attempt = steps.begin(await steps.newClient(), "/a/mcp");
    const ivy = await newVisitor().go(attempt.url);
    await ivy.press("Connect", { key: keyOf("ivy") });
    await ivy.press("Save", { value: valueOf("ivy") });
    await ivy.press("Continue to the app");
    const tokens = await (await steps.exchange(attempt, new URL(ivy.url).searchParams.get("code"))).json();
    await (await postern.connect("a", { key: tokens.access_token })).call("read");
    expect(lastSent()).toBe(valueOf("ivy"));
  });
});

test("the owner sees who is connected and never a value, and can clear an account", async () => {
  await store("jo");
  const { people } = await askAdmin(postern.url, "/people");
  const jo = people.find(({ name }) => name === "jo");
  expect(jo.connections).toMatchObject([{ secret: "TOKEN", hosts: [api.host], kind: "pasted" }]);
  expect(JSON.stringify(people) + postern.logs()).not.toContain("9f8e7d6c");
  await askAdmin(postern.url, `/people/${jo.id}/clear`, "POST");
  expect(linkIn(await call("jo"))).toBeDefined();
  const asJo = await fetch(`${postern.url}/admin/people`, { headers: { "x-api-key": keyOf("jo") } });
  expect(asJo.status).toBe(403);
});

describe("after a deploy", () => {
  test("a value that was stored for other hosts is not sent", async () => {
    await postern.deploy({ "specs/a.json": specFor(elsewhere) });
    expect(linkIn(await call("ada"))).toBeDefined();
    expect(elsewhere.requests).toEqual([]);
  });

  test("no file holds a value in the clear", () => {
    const files = readdirSync(postern.stateDir, { recursive: true, withFileTypes: true }).filter((each) =>
      each.isFile(),
    );
    const stored = files
      .map(({ parentPath, name }) => readFileSync(join(parentPath, name), "latin1"))
      .join("");
    expect(stored).toContain("account:sealed:");
    expect(stored).not.toContain("9f8e7d6c");
  });

  test("with no storage key, a call is refused as not set up, and nothing can be stored", async () => {
    await postern.deploy({}, {});
    expect((await call("ada")).text).toContain(`The caller "ada" has no TOKEN of its own.`);
    expect((await store("ada")).status).toBe(501);
    const { servers } = await askAdmin(postern.url, "/status");
    expect(servers[0].unset).toContainEqual({ name: "POSTERN_STORAGE_KEY", kind: "secret" });
  });

  test("a wrong storage key loses nothing, and a rotation moves everyone to the new one", async () => {
    const next = { POSTERN_STORAGE_KEY: "the-next-storage-key-0123456789abcdef" };
    const unreadable = async () =>
      (await askAdmin(postern.url, "/people")).people.some((each) => each.unreadable);
    await postern.deploy({}, next);
    expect(linkIn(await call("ada"))).toBeDefined();
    expect(await unreadable()).toBe(true);

    await postern.deploy({}, { ...next, POSTERN_STORAGE_KEY_PREVIOUS: STORAGE_KEY });
    expect(await unreadable()).toBe(false);
    await postern.deploy({}, next);
    await call("ada");
    expect(lastSent()).toBe(valueOf("ada"));
  });
});
