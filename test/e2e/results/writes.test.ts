import { afterAll, expect, test } from "vitest";
import { tokenIn } from "../../support/clients.ts";
import { startPostern } from "../../support/postern.ts";
import { startUpstream } from "../../support/upstream.ts";

const upstream = await startUpstream();
const http = { method: "POST", url: upstream.url, followRedirects: 1 };
const tools = [
  { name: "write", http, output: { select: "id" } },
  { name: "brief", http: { ...http, timeoutMs: 200, maxResponseBytes: 1024 }, confirm: true },
  { name: "read", http: { url: upstream.url } },
  {
    name: "cancel",
    input: { type: "object", properties: { id: { type: "string" } } },
    http,
    confirm: { message: "Cancel {{input.id}}?" },
    output: { onStatus: { 409: "too late" } },
  },
];
const postern = await startPostern({ "specs/a.json": { specVersion: 1, listing: "search", tools } });
const client = await postern.connect("a");
afterAll(() => Promise.all([postern.close(), upstream.close()]));

test.each([
  [[408], "may have happened"],
  [[499], "may have happened"],
  [[302, 200], "may have happened"],
  [[303, 404], "may have happened"],
  [[307, 200], "did happen"],
  [[308, 422], "did not happen"],
])("a write answered with %j and no JSON: it %s", async (statuses, want) => {
  const left = [...statuses];
  upstream.answer = () => ({ status: left.shift(), headers: { location: "/login" }, body: "Sign in" });
  expect([(await client.call("write")).text, left]).toEqual([expect.stringContaining(want), []]);
});

test.each([
  ["a 500", () => ({ status: 500 }), "may have happened"],
  ["an explained 502", () => ({ status: 502, json: { message: "Bad gateway" } }), "may have happened"],
  ["a 503 with a delay", () => ({ status: 503, headers: { "retry-after": "5" } }), "may have happened"],
  ["a 408", () => ({ status: 408 }), "may have happened"],
  ["a 522", () => ({ status: 522 }), "may have happened"],
  ["silence", () => new Promise(() => {}), "may have happened"],
  ["too much", () => ({ json: "x".repeat(2000) }), "did happen"],
])("a write answered with %s invites no retry, and nor does its replay", async (_, answer, want) => {
  upstream.answer = answer;
  const confirmation = tokenIn(await client.call("brief"));
  const first = await client.call("brief", { confirmation });
  const replay = await client.call("brief", { confirmation });
  expect(first.text).toContain(want);
  expect(replay.text).toContain(first.text);
  expect(replay.text.replace("check before you try again", "")).not.toMatch(
    /again|ask for less|failed|not accept/i,
  );
});

test("a write that the API refused may be tried again", async () => {
  upstream.answer = () => ({ status: 429, headers: { "retry-after": "5" } });
  expect((await client.call("write")).text).toMatch(/Wait 5 seconds, then try again\.\n[^]*did not happen/);
});

test("through call_write_tool, every error on a write says where it stands, and none on a read", async () => {
  upstream.answer = () => ({ status: 500 });
  const textOf = async (input) => (await client.call("call_write_tool", input)).text;
  expect(await textOf({ name: "write", arguments: 5 })).toContain("was not sent");
  expect(await textOf({ name: "read" })).toMatch(/Try again later\.$/);
});

test.each([
  [200, "It succeeded: 1"],
  [409, "Its answer was: too late"],
])("after a %i, a spent token says: %s", async (status, want) => {
  upstream.answer = () => ({ status, json: 1 });
  const confirmation = tokenIn(await client.call("cancel"));
  await client.call("cancel", { confirmation });
  expect((await client.call("cancel", { confirmation })).text).toContain(want);
});

test("an argument cannot add a line to the question, or hide a part of it", async () => {
  const { text } = await client.call("cancel", { id: "1?\nPreview: unpaid\u202e" });
  expect(text.split("\n").slice(1, 3)).toEqual([
    String.raw`Cancel 1?\nPreview: unpaid\u202e?`,
    String.raw`Arguments: {"id":"1?\nPreview: unpaid\u202e"}`,
  ]);
});
