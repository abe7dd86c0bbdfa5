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
  "/files/{path}/shares/{id}": { get: named("excluded") },
  "/files/{path}:purge": { post: named("guarded") },
  "/files/all": { delete: named("removeAll") },
  "/one/{id}": { get: named("one") },
  "/one/{id}/secrets": { get: named("secrets") },
  "/users/{id}": { get: named("user") },
  "/users/export": { get: named("export") },
  "/users/{id}.{format}": { get: named("formatted") },
  "/teams/{team}/files/{path}": { get: named("team") },
  "/teams/{team}/files/{path}/log": { get: named("log") },
  "/teams/mine/files/{path}": { get: named("mine") },
  "/{owner}/{repo}/{ref}": { get: named("wider") },
});
const spec = {
  specVersion: 1,
  api: {
    document: "openapi/a.json",
    baseUrl: upstream.url,
    expose: "all",
    exclude: { operations: ["excluded", "secrets", "export"] },
    flattenParameters: true,
    arguments: { path: { slashes: true, allowEmpty: true } },
  },
  tools: [
    { name: "curated", operation: "one", arguments: { id: { name: "path", slashes: true } } },
    { name: "guarded", operation: "guarded", confirm: true },
    { name: "user", operation: "user", arguments: { id: { name: "path" } } },
    { name: "pinned", operation: "team", arguments: { team: { value: "mine" } } },
    { name: "shortcut", http: { url: `${upstream.url}/users/exporter` } },
    { name: "audit", http: { url: `${upstream.url}/w/a/audit` }, confirm: true },
    {
      name: "anywhere",
      input: { type: "object", properties: { path: { type: "string" } } },
      arguments: { path: { slashes: true } },
      http: { url: `${upstream.url}/one/fixed/{{input.path}}` },
    },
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
  ["get", "a/versions", undefined],
  ["get", "a/b/Versions", undefined],
  ["get", "a/b/shares/1", undefined],
  ["versions", "a/shares", undefined],
  ["create", "a/b:purge", undefined],
  ["remove", "all", undefined],
  ["remove", "/all", undefined],
  ["curated", "a/b/secrets", undefined],
  ["written", "a/audit", undefined],
  ["anywhere", "secrets", undefined],
  ["user", "export", undefined],
  ["user", "a.csv", undefined],
  ["get", "versions", "/files/versions"],
  ["get", "a/versions/b", "/files/a/versions/b"],
  ["get", "a/old-versions", "/files/a/old-versions"],
  ["get", "a/shares/1/2", "/files/a/shares/1/2"],
  ["remove", "a/versions", "/files/a/versions"],
  ["remove", "all/a", "/files/all/a"],
  ["versions", "a/b", "/files/a/b/versions"],
  ["anywhere", "b", "/one/fixed/b"],
  ["pinned", "a", "/teams/mine/files/a"],
  ["pinned", "a/log", undefined],
  ["user", "exporter", "/users/exporter"],
])("%s with %j requests %s", async (tool, path, url) => {
  const { isError } = await client.call(tool, { path });
  expect([isError, upstream.requests.splice(0)[0]?.url]).toEqual([url === undefined, url]);
});

test("a hand-written tool does not read text as a number", async () => {
  expect((await client.call("written", { path: "a", n: "1" })).text).toContain("must be an integer");
});
