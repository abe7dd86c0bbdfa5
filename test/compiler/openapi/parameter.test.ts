import { describe, expect, test } from "vitest";
import { load, loadFiles, OBJECT, operationOf, STRING } from "./support.ts";

const parameterOf = async (parameter, root = {}) => {
  const path = parameter.in === "path" ? "/{p}" : "/";
  return (await operationOf({ parameters: [{ name: "p", ...parameter }] }, { path, ...root })).parameters[0];
};

test.each([
  ["yes", true],
  ["True", true],
  ["no", false],
])("required: %s", async (written, required) => {
  expect(await parameterOf({ in: "query", required: written })).toMatchObject({ required });
});

describe("styles", () => {
  test.each([
    [{ in: "path" }, "simple", false],
    [{ in: "path", style: "label" }, "label", false],
    [{ in: "path", style: "matrix", explode: true }, "matrix", true],
    [{ in: "path", style: "form" }, "simple", false],
    [{ in: "query" }, "form", true],
    [{ in: "query", explode: false }, "form", false],
    [{ in: "query", style: "spaceDelimited" }, "spaceDelimited", false],
    [{ in: "query", style: "pipeDelimited" }, "pipeDelimited", false],
    [{ in: "query", style: "deepObject" }, "deepObject", true],
    [{ in: "query", content: { "application/json": { schema: OBJECT } } }, "json", false],
    [{ in: "header", explode: true }, "simple", true],
    [{ in: "cookie" }, "form", true],
    [{ in: "cookie", style: "cookie" }, "cookie", true],
  ])("OpenAPI 3: %j", async (given, style, explode) => {
    expect(await parameterOf(given)).toMatchObject({ style, explode });
  });

  test.each([
    ["query", undefined, "form", false],
    ["query", "multi", "form", true],
    ["query", "ssv", "spaceDelimited", false],
    ["query", "tsv", "tabDelimited", false],
    ["path", "csv", "simple", false],
    ["header", "pipes", "pipeDelimited", false],
  ])("Swagger 2.0: %s, %s", async (location, collectionFormat, style, explode) => {
    const given = { in: location, type: "array", items: STRING, collectionFormat, required: true };
    const parameter = await parameterOf(given, { swagger: "2.0" });
    expect(parameter).toMatchObject({ style, explode, required: true });
    expect(parameter.schema).toEqual({ type: "array", items: STRING });
  });

  test.each([
    [{ in: "query", allowReserved: true }, "3.0.4", true],
    [{ in: "path", allowReserved: true }, "3.1.1", undefined],
    [{ in: "path", allowReserved: true }, "3.2.0", true],
  ])("allowReserved: %j in %s", async (given, openapi, want) => {
    expect((await parameterOf(given, { openapi })).allowReserved).toBe(want);
  });

  test("a querystring parameter is the whole query", async () => {
    const content = { "application/x-www-form-urlencoded": { schema: OBJECT } };
    const parameter = await parameterOf({ in: "querystring", content }, { openapi: "3.2.0" });
    expect(parameter).toMatchObject({
      in: "query",
      wholeQuery: true,
      style: "form",
      explode: true,
      schema: OBJECT,
    });
  });

  test("content other than JSON is given as text", async () => {
    const parameter = await parameterOf({ in: "header", content: { "application/xml": { schema: OBJECT } } });
    expect(parameter).toMatchObject({ style: "simple", schema: STRING });
  });
});

test("a parameter's description and example move to its schema", async () => {
  const parameter = await parameterOf({ in: "query", description: "Which.", example: "x", schema: STRING });
  expect(parameter.schema).toEqual({ type: "string", description: "Which.", examples: ["x"] });
});

test("an operation's parameters replace its path's by name and place", async () => {
  const { api } = await load({
    components: { parameters: { Page: { name: "page", in: "query", description: "Shared." } } },
    paths: {
      "/": {
        parameters: [
          { name: "x-id", in: "header" },
          { name: "X-Id", in: "query" },
          { $ref: "#/components/parameters/Page", description: "Mine." },
        ],
        get: { parameters: [{ name: "X-Id", in: "header", required: true }] },
      },
    },
  });
  expect(api.operations[0].parameters).toMatchObject([
    { name: "X-Id", in: "header", required: true },
    { name: "X-Id", in: "query", required: false },
    { name: "page", schema: { description: "Mine." } },
  ]);
});

test.each(["Accept", "content-type", "Authorization", "Host", "Content-Length"])(
  "the header %s is not offered",
  async (name) => {
    expect(await parameterOf({ name, in: "header", required: true })).toBeUndefined();
  },
);

test("a parameter that cannot be sent is left out if optional, and skips its operation if not", async () => {
  const get = (required) => ({ get: { parameters: [{ name: "my key", in: "header", required }] } });
  const { api, problems } = await load({ paths: { "/a": get(false), "/b": get(true) } });
  expect(api.operations).toMatchObject([{ label: "GET /a", parameters: [] }]);
  expect(api.skipped).toMatchObject([
    { label: "GET /b", reason: expect.stringContaining("legal header name") },
  ]);
  expect(problems).toMatchObject([
    { severity: "warning", line: 5, message: expect.stringContaining("my key") },
  ]);
});

describe("path templates", () => {
  const id = { name: "id", in: "path", schema: { type: "integer" } };

  test.each([
    [
      "text around parameters",
      "/a/{id}.{type}:go",
      [id],
      {
        pathParts: ["/a/", { parameter: "id" }, ".", { parameter: "type" }, ":go"],
        parameters: [
          { ...id, required: true },
          { name: "type", required: true, schema: STRING },
        ],
      },
    ],
    ["an unused parameter", "/a", [id], { pathParts: ["/a"], parameters: [] }],
    ["a repeated parameter", "/{id}/{id}", [id], { parameters: [id] }],
    ["no leading slash", "a", [], { pathParts: ["/a"] }],
    ["characters to escape", "/a b/é%20\\100%", [], { pathParts: ["/a%20b/%C3%A9%20%5C100%25"] }],
    ["a fragment", "/#Action=List", [], { pathParts: ["/"], fixedQuery: [] }],
    [
      "a fixed query",
      "/a?op=list&all",
      [{ name: "op", in: "query" }],
      {
        pathParts: ["/a"],
        fixedQuery: [
          ["op", "list"],
          ["all", ""],
        ],
        parameters: [],
      },
    ],
    [
      "a templated query",
      "/a?n={id}",
      [id],
      { fixedQuery: [], parameters: [{ name: "n", in: "query", style: "form", schema: id.schema }] },
    ],
    [
      "a query expression",
      "/a{?q}",
      [{ name: "q", in: "query" }],
      { pathParts: ["/a"], parameters: [{ name: "q" }] },
    ],
    [
      "x-multi-segment",
      "/{id}",
      [{ ...id, "x-multi-segment": true }],
      { parameters: [{ multiSegment: true }] },
    ],
    ["a greedy parameter", "/{id+}", [id], { parameters: [{ ...id, multiSegment: true }] }],
  ])("%s", async (_, path, parameters, want) => {
    expect(await operationOf({ parameters }, { path })).toMatchObject(want);
  });
});

test("an unquoted number among a string's values keeps its spelling", async () => {
  const parameter = "{name: v, in: query, schema: {type: string, enum: [1.0, 1.10, 02], default: 1.10}}";
  const { api } = await loadFiles({
    "specs/api.yaml": `openapi: 3.0.4\npaths: {/a: {get: {parameters: [${parameter}]}}}`,
  });
  expect(api.operations[0].parameters[0].schema).toMatchObject({
    enum: ["1.0", "1.10", "02"],
    default: "1.10",
  });
});
