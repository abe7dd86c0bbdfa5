import { afterAll, expect, test } from "vitest";
import { tokenIn } from "../../support/clients.ts";
import { startPostern } from "../../support/postern.ts";
import { startUpstream } from "../../support/upstream.ts";

const upstream = await startUpstream();
const http = { method: "POST", url: upstream.url, followRedirects: 1 };
const tools = [
  { name: "write", http, output: { select: "id" } },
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
