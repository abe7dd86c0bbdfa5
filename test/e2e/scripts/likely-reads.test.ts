import { afterAll, beforeEach, expect, test } from "vitest";
import { startPostern } from "../../support/postern.ts";
import { openapi } from "../../support/project.ts";
import { startUpstream } from "../../support/upstream.ts";

const RUNS = Array.from({ length: 25 }, (_, id) => ({ id }));
const api = await startUpstream(({ body }) => {
  const { offset = 0 } = JSON.parse(String(body));
  return { json: RUNS.slice(offset, offset + 10) };
});
const json = (schema) => ({ content: { "application/json": { schema } } });
const post = (operationId) => ({
  post: {
    operationId,
    requestBody: {
      required: true,
      ...json({ properties: { tag: { type: "string" }, offset: { type: "integer" } } }),
    },
    responses: { 200: { description: "OK", ...json({ type: "array", items: { properties: { id: {} } } }) } },
  },
});
const paths = { "/runs/filter": post("filter_runs"), "/runs/retry": post("retry_runs") };
const spec = (more) => ({
  specVersion: 1,
  listing: "search",
  api: { document: "openapi/runs.json", expose: "all", ...more },
});
const postern = await startPostern({
  "specs/openapi/runs.json": openapi(api.url, paths, { info: { title: "Runs Runs API", version: "1" } }),
  "specs/runs.json": spec(),
  "specs/stated.json": spec({ writes: { operations: ["filter_runs"] } }),
  "specs/guarded.json": spec({ confirm: "writes" }),
});
afterAll(() => Promise.all([postern.close(), api.close()]));
beforeEach(() => void (api.requests.length = 0));

const client = await postern.connect("runs");
const COUNT = `return (await all("filter_runs", {tag: "a"})).length`;

test("a write script pages a POST that is named as a read, and counts it apart from the writes", async () => {
  const code = `await call("retry_runs", {tag: "a"}); ${COUNT}`;
  expect((await client.call("run_write_script", { code })).text).toBe(
    "25\n1 write made.\n4 read-like POSTs made.",
  );
  expect(api.requests.slice(1).map(({ body }) => JSON.parse(String(body)).offset)).toEqual([
    undefined,
    10,
    20,
    25,
  ]);
});

test("a script that fails lists those POSTs too", async () => {
  const code = `await call("filter_runs", {tag: "a"}); throw new Error("no")`;
  expect((await client.call("run_write_script", { code })).text).toContain(
    `1 read-like POST made:\n- filter_runs (line 1): {"tag":"a"}\nNo other write was made.`,
  );
});

test("one call says that it is one page", async () => {
  const { text } = await client.call("call_write_tool", { name: "filter_runs", arguments: { tag: "a" } });
  expect(text).toMatch(/This is one page, and the API may have others.$/);
});

test.each([
  ["a read script", "runs", "run_read_script", COUNT],
  ["a POST that is named as a write", "runs", "run_write_script", COUNT.replace("filter", "retry")],
  ["one that the spec calls a write", "stated", "run_write_script", COUNT],
  ["one that is guarded", "guarded", "run_write_script", COUNT],
])("all sends nothing for %s", async (_name, server, tool, code) => {
  expect((await (await postern.connect(server)).call(tool, { code })).text).toMatch(/is a write/);
  expect(api.requests).toEqual([]);
});

test("the instructions say that those POSTs are writes", () => {
  expect(client.sdk.getInstructions()).toContain("Its reads by POST count as writes.");
});

test("a title that repeats the product's name says it once", async () => {
  expect((await client.list())[0].description).toContain("Find tools of Runs API");
});
