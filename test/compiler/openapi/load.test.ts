import { describe, expect, test } from "vitest";
import { load, loadFiles, operationOf } from "./support.ts";

describe("versions", () => {
  test.each(["swagger: 2.0", "openapi: 3.0", "openapi: 3.1.2", "openapi: '3.2.0'"])("%s", async (line) => {
    const { api } = await loadFiles({
      "specs/api.yaml": `${line}\ninfo: {title: 2048, version: 1.10}\npaths: {/a: {get: {}}}`,
    });
    expect(api).toMatchObject({ title: "2048", version: "1.10", operations: [{ label: "GET /a" }] });
  });

  test.each([
    ["a: 1\nopenapi: 4.0.0", 2, "4.0.0 is not supported"],
    ["- a", 1, "not an OpenAPI document"],
  ])("%j is refused", async (text, line, cause) => {
    const { api, problems } = await loadFiles({ "specs/api.yaml": text });
    expect(api).toBeUndefined();
    expect(problems).toMatchObject([{ severity: "error", line, message: expect.stringContaining(cause) }]);
  });
});

test("every method of a path item is found, and nothing else", async () => {
  const item = {
    summary: "x",
    "x-any": {},
    get: {},
    query: {},
    put: null,
    additionalOperations: { COPY: {}, BREW: {} },
  };
  const { api } = await load({
    openapi: "3.2.0",
    paths: { "/a": item, "/b": null, "x-note": { get: {} } },
    webhooks: { a: { post: {} } },
  });
  expect(api.operations.map(({ label }) => label)).toEqual(["GET /a", "QUERY /a", "COPY /a"]);
  expect(api.skipped).toMatchObject([{ label: "BREW /a", reason: expect.stringContaining("cannot send") }]);
});

test("fields of the wrong type read as absent", async () => {
  const operation = await operationOf({
    parameters: {},
    tags: "pets",
    summary: [],
    requestBody: 1,
    responses: [],
    servers: "x",
    security: {},
  });
  expect(operation).toMatchObject({ parameters: [], tags: ["pets"], summary: undefined, body: undefined });
});

describe("hints", () => {
  test.each([
    ["get", undefined, [true, false, true, true]],
    ["query", undefined, [true, false, true, true]],
    ["post", undefined, [false, true, false, true]],
    ["put", undefined, [false, true, true, true]],
    ["patch", undefined, [false, true, false, true]],
    ["delete", undefined, [false, true, true, true]],
    ["post", { readOnlyHint: true, openWorldHint: false }, [true, false, true, false]],
    ["get", { destructiveHint: true }, [false, true, false, true]],
  ])(
    "%s with %j",
    async (method, annotations, [readOnlyHint, destructiveHint, idempotentHint, openWorldHint]) => {
      const { hints } = await operationOf({ "x-mcp-annotations": annotations }, { method });
      expect(hints).toEqual({ readOnlyHint, destructiveHint, idempotentHint, openWorldHint });
    },
  );
});

describe("servers", () => {
  test.each([
    [[], undefined],
    [["/v1/"], "/v1"],
    [["/v1", "http://a.example/v1", "https://a.example/v1/"], "https://a.example/v1"],
    [["http://localhost:8080", "https://a.example"], "http://localhost:8080"],
    [["wss://a.example", "http://a.example"], "http://a.example"],
    [["//a.example/v1"], "https://a.example/v1"],
    [["a.example/v1"], "https://a.example/v1"],
    [["https://{tenant}.a.example"], undefined],
  ])("%j", async (urls, want) => {
    expect((await operationOf({}, { servers: urls.map((url) => ({ url })) })).serverUrl).toBe(want);
  });

  test("variables take their defaults as written", async () => {
    const servers =
      "[{url: 'https://{h}.example:{p}/{v}', variables: {h: {enum: [eu]}, p: {default: 8443}, v: {default: 1.0}}}]";
    const { api } = await loadFiles({
      "specs/api.yaml": `openapi: 3.1.0\nservers: ${servers}\npaths: {/a: {get: {}}}`,
    });
    expect(api.operations[0].serverUrl).toBe("https://eu.example:8443/1.0");
  });

  test("the nearest wins, and a relative one takes the host above it", async () => {
    const item = { servers: [{ url: "https://b.example" }], get: {}, put: { servers: [{ url: "/v2" }] } };
    const { api } = await load({
      servers: [{ url: "https://a.example" }],
      paths: { "/a": { get: { servers: [] } }, "/b": item },
    });
    expect(api.operations.map(({ serverUrl }) => serverUrl)).toEqual([
      "https://a.example",
      "https://b.example",
      "https://b.example/v2",
    ]);
  });

  test.each([
    [{ host: "a.example" }, "https://a.example"],
    [{ host: "a.example", basePath: "/v1/", schemes: ["http", "https"] }, "https://a.example/v1"],
    [{ host: "a.example", basePath: "v1", schemes: ["http"] }, "http://a.example/v1"],
    [{ host: "127.0.0.1:8080", basePath: "/" }, "http://127.0.0.1:8080"],
    [{ basePath: "/v1" }, "/v1"],
  ])("Swagger 2.0: %j", async (root, want) => {
    expect((await operationOf({}, { swagger: "2.0", ...root })).serverUrl).toBe(want);
  });
});

describe("accept", () => {
  const offering = (...types) => ({ content: Object.fromEntries(types.map((type) => [type, {}])) });

  test.each([
    [{ 200: offering("application/xml", "application/hal+json", "application/json") }, "application/json"],
    [{ "2XX": offering("application/xml", "application/vnd.api+json") }, "application/vnd.api+json"],
    [{ 200: offering("image/png", "image/gif"), 404: offering("application/json") }, "image/png, image/gif"],
    [{ default: offering("text/csv") }, "text/csv"],
    [{ 204: {} }, undefined],
    [{ 200: { $ref: "#/nowhere" } }, undefined],
  ])("%j", async (responses, accept) => {
    expect(await operationOf({ responses })).toMatchObject({ accept });
  });

  test("Swagger 2.0's produces", async () => {
    const root = { swagger: "2.0", produces: ["text/xml", "application/json"] };
    expect((await operationOf({}, root)).accept).toBe("application/json");
  });
});

describe("security", () => {
  test.each([
    [
      { type: "apiKey", in: "query", name: "key" },
      { kind: "apiKey", in: "query", name: "key" },
    ],
    [
      { type: "http", scheme: "Bearer" },
      { kind: "http", scheme: "bearer" },
    ],
    [{ type: "basic" }, { kind: "http", scheme: "basic" }],
    [
      { type: "oauth2", flows: { clientCredentials: { tokenUrl: "/token" } } },
      { kind: "oauth", tokenUrl: "https://a.example/token" },
    ],
    [
      { type: "oauth2", flow: "application", tokenUrl: "https://b.example/t" },
      { kind: "oauth", tokenUrl: "https://b.example/t" },
    ],
    [{ type: "openIdConnect" }, { kind: "oauth" }],
    [{ type: "mutualTLS" }, { kind: "unsupported", type: "mutualTLS" }],
  ])("%j", async (scheme, want) => {
    const { api } = await load({
      servers: [{ url: "https://a.example/v1" }],
      components: { securitySchemes: { s: scheme } },
    });
    expect(api.securitySchemes.get("s")).toEqual(want);
  });

  test("an operation's requirements replace the document's", async () => {
    const { api } = await load({
      security: [{ s: ["read"] }],
      paths: { "/a": { get: {}, put: { security: [] } } },
    });
    expect(api.operations.map(({ security }) => security)).toEqual([[{ s: ["read"] }], []]);
  });
});
