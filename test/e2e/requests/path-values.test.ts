import { afterAll, expect, test } from "vitest";
import { startPostern } from "../../support/postern.ts";
import { startUpstream } from "../../support/upstream.ts";
import { openApi } from "./support.ts";

const upstream = await startUpstream();
const named = (operationId) => ({ operationId });
const document = openApi("3.0.3", {
  "/files/{path}": { get: named("get"), delete: named("remove"), post: named("create") },
  "/files": { post: named("bulk") },
  "/files/{path}/versions": { get: named("versions") },
  "/one/{id}": { get: named("one") },
});
const spec = {
  specVersion: 1,
  api: {
    document: "openapi/a.json",
    baseUrl: upstream.url,
    expose: "all",
    flattenParameters: true,
    arguments: { path: { slashes: true, allowEmpty: true } },
  },
  tools: [
    { name: "curated", operation: "one", arguments: { id: { name: "path", slashes: true } } },
    {
      name: "written",
      input: { type: "object", properties: { path: { type: "string" }, n: { type: "integer" } } },
      arguments: { path: { slashes: true, allowEmpty: true } },
      http: { url: `${upstream.url}/w/{{input.path}}` },
    },
  ],
};
const postern = await startPostern({ "specs/a.json": spec, "specs/openapi/a.json": document });
const client = await postern.connect("a");
afterAll(() => Promise.all([postern.close(), upstream.close()]));

test.each([
  ["get", "a b/c?d#e", "/files/a%20b/c%3Fd%23e"],
  ["get", "/a/b", "/files/a/b"],
  ["get", "%2e%2e/a", "/files/%252e%252e/a"],
  ["get", "", "/files/"],
  ["get", "/", "/files/"],
  ["curated", "a/b", "/one/a/b"],
  ["written", "a/b", "/w/a/b"],
  ["written", "", "/w/"],
  ["get", "a/../b", undefined],
  ["get", "/..", undefined],
  ["get", "//a", undefined],
  ["curated", "", undefined],
  ["remove", "", undefined],
  ["remove", "/", undefined],
  ["create", "", undefined],
  ["versions", "", undefined],
])("%s with %j requests %s", async (tool, path, url) => {
  const { isError } = await client.call(tool, { path });
  expect([isError, upstream.requests.splice(0)[0]?.url]).toEqual([url === undefined, url]);
});

test("a hand-written tool does not read text as a number", async () => {
  expect((await client.call("written", { path: "a", n: "1" })).text).toContain("must be an integer");
});
