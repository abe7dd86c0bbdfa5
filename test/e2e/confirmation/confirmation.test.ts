import { afterAll, beforeEach, expect, test } from "vitest";
import { tokenIn } from "../../support/clients.ts";
import { sha256, startPostern } from "../../support/postern.ts";
import { openapi } from "../../support/project.ts";
import { startUpstream } from "../../support/upstream.ts";

const answer = ({ path }) => ({
  status: path.includes("missing") ? 404 : 200,
  json: { state: "open", email: "a@example.com" },
});
const upstream = await startUpstream(answer);
const guarded = (name, more = "") => `
  - name: ${name}
    input: { type: object, properties: { id: { type: string }, why: { type: string } } }
    http: { method: DELETE, url: "${upstream.url}/{{input.id}}" }
    output: { redact: [email] }
    confirm: { message: "Delete {{input.id}}?", preview: { http: { url: "${upstream.url}/{{input.id}}" } } }
    ${more}`;
const postern = await startPostern({
  "specs/a.yaml": `specVersion: 1\ntools:${guarded("remove")}${guarded("twin")}${guarded("scarce", "rateLimit: { perMinute: 1 }")}`,
  "specs/openapi/b.json": openapi(upstream.url, {
    "/x": { get: { operationId: "read" }, post: { operationId: "add" }, delete: { operationId: "drop" } },
  }),
  "specs/openapi/c.json": openapi(upstream.url, {
    "/x": {
      parameters: [{ name: "account", in: "query", schema: { type: "string" } }],
      get: { operationId: "read" },
      delete: { operationId: "drop" },
    },
  }),
  "specs/c.json": {
    specVersion: 1,
    api: { document: "./openapi/c.json" },
    tools: [{ name: "drop", operation: "drop", confirm: { preview: { operation: "read" } } }],
  },
  "specs/b.yaml": "specVersion: 1\napi: { document: ./openapi/b.json, expose: all, confirm: destructive }",
  "postern.yaml": {
    rateLimit: "off",
    keys: [{ name: "other", sha256: sha256("other-key"), servers: ["a"] }],
  },
});
const client = await postern.connect("a");
afterAll(() => Promise.all([postern.close(), upstream.close()]));
beforeEach(() => {
  upstream.requests.length = 0;
  upstream.answer = answer;
});

const writes = () => upstream.requests.filter(({ method }) => method !== "GET").length;
const confirmed = async (input, name = "remove") => ({
  ...input,
  confirmation: tokenIn(await client.call(name, input)),
});

test("the first call shows a redacted preview and does not act", async () => {
  const result = await client.call("remove", { id: "1" });
  expect(result).toMatchObject({
    isError: true,
    text: expect.stringMatching(/Delete 1\?.*Preview: {"state":"open"}.*\nconfirmation: \w+$/s),
  });
  expect(writes()).toBe(0);
});

test("a token works once under concurrent use, in any order of arguments, and after eviction", async () => {
  const { confirmation } = await confirmed({ id: "1", why: "old" });
  await postern.evict("Confirmation", confirmation);
  const results = await Promise.all(
    Array.from({ length: 10 }, () => client.call("remove", { confirmation, why: "old", id: "1" })),
  );
  expect(results.filter(({ isError }) => !isError)).toHaveLength(1);
  expect(results.filter(({ text }) => text.includes("already used"))).toHaveLength(9);
  expect(writes()).toBe(1);
});

test("a spent token tells of a failure too, and gives no new token", async () => {
  const input = await confirmed({ id: "1" });
  upstream.answer = () => ({ status: 500 });
  await client.call("remove", input);
  const again = await client.call("remove", input);
  expect([again.text, tokenIn(again), writes()]).toEqual([
    expect.stringMatching(/already used.*500.*may have happened/s),
    undefined,
    1,
  ]);
});

test("a token is good only for its own caller, tool and arguments", async () => {
  const input = await confirmed({ id: "1" });
  const stranger = await postern.connect("a", { key: "other-key" });
  const misuses = [
    stranger.call("remove", input),
    client.call("twin", input),
    client.call("remove", { ...input, id: "2" }),
    client.call("remove", { id: "1", confirmation: "yes" }),
  ];
  for (const result of await Promise.all(misuses))
    expect([undefined, input.confirmation]).not.toContain(tokenIn(result));
  expect(writes()).toBe(0);
  expect((await client.call("remove", input)).isError).toBe(false);
});

test("a preview reads the record that an optional parameter chooses", async () => {
  const dropping = await postern.connect("c");
  await dropping.call("drop", { account: "b" });
  await dropping.call("drop");
  expect(upstream.requests.map(({ url }) => url)).toEqual(["/x?account=b", "/x"]);
});

test("a failed preview blocks the call", async () => {
  const result = await client.call("remove", { id: "missing" });
  expect([result.text, tokenIn(result)]).toEqual([
    expect.stringMatching(/preview failed.*404.*not sent/s),
    undefined,
  ]);
});

test("a call that the limiter refuses keeps its token", async () => {
  const [first, input] = [await confirmed({ id: "1" }, "scarce"), await confirmed({ id: "2" }, "scarce")];
  expect((await client.call("scarce", first)).isError).toBe(false);
  expect((await client.call("scarce", input)).text).toMatch(/Rate limit/);
  const objects = await postern.miniflare.getDurableObjectNamespace("CONFIRMATIONS");
  expect((await objects.getByName(input.confirmation).state()).status).toBe("ready");
});

test("a client that can ask its user is given no token, and one from elsewhere does not skip the question", async () => {
  const questions = [];
  const onQuestion = ({ message }) => {
    questions.push(message);
    return { action: "accept", content: { confirm: true } };
  };
  const asking = await postern.connect("a", { onQuestion });
  const result = await asking.call("remove", await confirmed({ id: "1" }));
  expect(questions).toEqual([expect.stringMatching(/Delete 1\?.*"state":"open"/s)]);
  expect([tokenIn(result), result.isError, writes()]).toEqual([undefined, false, 1]);
});

test("api.confirm guards operations without listing them", async () => {
  const tools = await (await postern.connect("b")).list();
  expect(
    tools.filter(({ inputSchema }) => inputSchema.properties.confirmation).map(({ name }) => name),
  ).toEqual(["drop"]);
});
