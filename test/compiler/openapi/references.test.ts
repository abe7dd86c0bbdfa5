import { expect, test } from "vitest";
import { definitionName } from "../../../src/formats/json-schema/schema.ts";
import { load, loadFiles, STRING } from "./support.ts";

const posting = (schema) => ({ post: { requestBody: { content: { "application/json": { schema } } } } });
const definitionOf = (api, schema) => api.definitions.get(definitionName(schema.$ref));

test("each file's references are relative to that file", async () => {
  const { api, problems } = await loadFiles({
    "specs/api.yaml": {
      openapi: "3.0.4",
      paths: { "/pets/{id}": { $ref: "paths/pet.yaml" } },
      components: { schemas: { Name: STRING } },
    },
    "specs/paths/pet.yaml": {
      parameters: [{ $ref: "../../my%20types/all.json#/Id" }],
      ...posting({ $ref: "../../my types/all.json#/Pet" }),
    },
    "my types/all.json": {
      Id: { name: "id", in: "path", schema: { type: "integer" } },
      Pet: {
        properties: {
          mother: { $ref: "#/Pet" },
          name: { $ref: "../specs/api.yaml#/components/schemas/Name" },
        },
      },
    },
  });
  expect(problems).toEqual([]);
  const [{ parameters, body, place }] = api.operations;
  const pet = definitionOf(api, body.schema);
  expect(parameters[0].schema).toEqual({ type: "integer" });
  expect(definitionOf(api, pet.properties.mother)).toBe(pet);
  expect(definitionOf(api, pet.properties.name)).toEqual(STRING);
  expect(place()).toEqual({ file: "specs/paths/pet.yaml", line: 7 });
});

test("paths and operations may be files of their own", async () => {
  const { api } = await loadFiles({
    "specs/api.yaml": "openapi: 3.0.4\npaths: {$ref: paths/index.yaml}",
    "specs/paths/index.yaml": "/a: {get: {$ref: get.yaml}, put: {$ref: gone.yaml}}",
    "specs/paths/get.yaml": "operationId: getA",
  });
  expect(api).toMatchObject({ operations: [{ toolName: "getA" }], skipped: [{ label: "PUT /a" }] });
});

test("a reference that YAML aliases share is respelt once", async () => {
  const { api } = await loadFiles({
    "specs/api.yaml": { openapi: "3.0.4", paths: { "/a": posting({ $ref: "types/a.yaml" }) } },
    "specs/types/a.yaml": "properties: {x: &b {$ref: b.yaml}, y: *b}",
    "specs/types/b.yaml": "type: string",
  });
  expect(definitionOf(api, definitionOf(api, api.operations[0].body.schema).properties.y)).toEqual(STRING);
});

test.each([
  ["an escaped pointer", "#/x/a~1%7Bb%7D~0", { x: { "a/{b}~": STRING } }],
  ["an unescaped percent sign", "#/x/100%25", { x: { "100%25": STRING } }],
  ["a list item", "#/x/1", { x: [{}, STRING] }],
  ["an anchor", "#name", { x: { $anchor: "name", ...STRING } }],
  [
    "an $id",
    "https://a.example/name#/$defs/a",
    { x: { $id: "https://a.example/name", $defs: { a: STRING } } },
  ],
  ["$self", "https://a.example/api#/x", { $self: "https://a.example/api", x: STRING }],
])("%s", async (_, $ref, root) => {
  const { api } = await load({ openapi: "3.2.0", paths: { "/a": posting({ $ref }) }, ...root });
  expect(definitionOf(api, api.operations[0].body.schema)).toMatchObject(STRING);
});

test("a pointer inside a schema with an $id starts at that schema", async () => {
  const pet = {
    $id: "https://a.example/pet",
    properties: { name: { $ref: "#/$defs/name" } },
    $defs: { name: STRING },
  };
  const { api } = await load({
    openapi: "3.1.1",
    paths: { "/a": posting({ $ref: "#/components/schemas/Pet" }) },
    components: { schemas: { Pet: pet } },
  });
  expect(definitionOf(api, definitionOf(api, api.operations[0].body.schema).properties.name)).toEqual(STRING);
});

test.each([
  ["gone.yaml", "specs/gone.yaml does not exist"],
  ["#/components/constructor", "has nothing at"],
  ["../../outside.yaml", "outside the project"],
  ["%2E%2E/%2E%2E/outside.yaml", "outside the project"],
  ["http://127.0.0.1:1/a.yaml", "reads no network"],
])("%s is reported at its line and skips only its operation", async (ref, cause) => {
  const { api, problems } = await loadFiles({
    "specs/api.yaml": `openapi: 3.0.4\npaths:\n  /a:\n    get: {}\n    put:\n      parameters:\n        - name: q\n          in: query\n          schema: {$ref: "${ref}"}`,
    "../outside.yaml": "type: string",
  });
  const message = expect.stringContaining(cause);
  expect(problems).toEqual([{ severity: "warning", file: "specs/api.yaml", line: 9, message }]);
  expect(api).toMatchObject({
    operations: [{ label: "GET /a" }],
    skipped: [{ label: "PUT /a", reason: expect.stringContaining(ref) }],
  });
});

test("a circle of references skips what uses it", async () => {
  const { api } = await load({
    paths: { "/a": { $ref: "#/paths/~1b" }, "/b": { $ref: "#/paths/~1a" }, "/c": { get: {} } },
  });
  expect(api.operations).toHaveLength(1);
  expect(api.skipped).toMatchObject([
    { label: "* /a", reason: expect.stringContaining("circle") },
    { label: "* /b" },
  ]);
});

test("a syntax error in a referenced file fails the document", async () => {
  const { api, problems } = await loadFiles({
    "specs/api.yaml": "openapi: 3.0.4\npaths: {/a: {$ref: a.json}}",
    "specs/a.json": '{\n"get": }',
  });
  expect(api).toBeUndefined();
  expect(problems[0]).toMatchObject({ severity: "error", file: "specs/a.json", line: 2 });
});

test("a document that is too large once its references are written out is refused", async () => {
  const item = { get: { parameters: [{ name: "q", in: "query", description: "x".repeat(1e6) }] } };
  const paths = Object.fromEntries(Array.from({ length: 200 }, (_, n) => [`/${n}`, { $ref: "#/x-item" }]));
  const { api, problems } = await load({ paths, "x-item": item });
  expect(api).toBeUndefined();
  expect(problems).toMatchObject([{ severity: "error", message: expect.stringContaining("100 MB") }]);
});

test.each([
  ["$defs", { $defs: { A: STRING }, items: { $ref: "#/$defs/A" } }],
  ["definitions", { definitions: { A: STRING }, items: { $ref: "#/definitions/A" } }],
  ["$dynamicAnchor", { $defs: { A: { ...STRING, $dynamicAnchor: "a" } }, items: { $dynamicRef: "#a" } }],
])("a schema pasted in with its own %s finds them", async (_name, schema) => {
  const { api, problems } = await load({ openapi: "3.1.0", paths: { "/": posting(schema) } });
  expect(problems).toEqual([]);
  expect(definitionOf(api, api.operations[0].body.schema.items)).toEqual(STRING);
});

test.each([
  ["an $id", "https://a.example/a", { ...STRING, $id: "https://a.example/a" }],
  ["an $id that is a fragment", "#a", { ...STRING, $id: "#a" }],
  ["an $anchor", "#bee", { $defs: { b: { ...STRING, $anchor: "bee" } } }],
  ["a local definition", "#/$defs/sea", { $defs: { sea: STRING } }],
])("%s in another schema is found", async (_name, $ref, A) => {
  const { api, problems } = await load({
    openapi: "3.1.0",
    paths: { "/": posting({ $ref }) },
    components: { schemas: { A } },
  });
  expect(problems).toEqual([]);
  expect(definitionOf(api, api.operations[0].body.schema)).toEqual(STRING);
});

test("a local definition that two schemas have is not guessed at", async () => {
  const { api } = await load({
    openapi: "3.1.0",
    paths: { "/": posting({ $ref: "#/$defs/sea" }) },
    components: { schemas: { A: { $defs: { sea: STRING } }, B: { $defs: { sea: {} } } } },
  });
  expect(api.skipped).toMatchObject([{ reason: expect.stringMatching(/leads nowhere/) }]);
});
