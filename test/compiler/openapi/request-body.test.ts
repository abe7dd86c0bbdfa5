import { describe, expect, test } from "vitest";
import { plainText } from "../../../src/formats/text/prose.ts";
import { BINARY, load, OBJECT, operationOf, STRING } from "./support.ts";

const FORM = "application/x-www-form-urlencoded";
const MULTIPART = "multipart/form-data";
const BASE64 = expect.objectContaining({
  type: ["object", "string"],
  contentEncoding: "base64",
  description: expect.stringContaining("base64"),
});

const bodyOf = async (content, root?) => (await operationOf({ requestBody: { content } }, root)).body;
const withFields = (properties) => ({ type: "object", properties });

describe("media types", () => {
  test.each([
    [["application/xml", FORM, "application/json"], OBJECT, "application/json", "json"],
    [
      ["application/json-patch+json", "application/merge-patch+json"],
      OBJECT,
      "application/merge-patch+json",
      "json",
    ],
    [
      ["application/*+json", "application/vnd.api+json; v=2"],
      OBJECT,
      "application/vnd.api+json; v=2",
      "json",
    ],
    [["application/*+json"], OBJECT, "application/json", "json"],
    [["*/*"], OBJECT, "application/json", "json"],
    [["application/xml", "*/*"], OBJECT, "application/xml", "text"],
    [["*/*"], BINARY, "application/octet-stream", "bytes"],
    [["image/*"], undefined, "application/octet-stream", "bytes"],
    [["image/*", "image/png"], BINARY, "image/png", "bytes"],
    [["text/plain; charset=iso-8859-1; a=b"], STRING, "text/plain; charset=utf-8; a=b", "text"],
    [["text/plain;charset=UTF-8"], STRING, "text/plain;charset=UTF-8", "text"],
    [["text/*"], STRING, "text/plain", "text"],
    [["application/x-script"], STRING, "application/x-script", "text"],
    [["application/zip"], STRING, "application/zip", "bytes"],
    [["text/csv"], BINARY, "text/csv", "text"],
    [["application/x-ndjson"], OBJECT, "application/x-ndjson", "jsonLines"],
    [["application/octet-stream"], { type: "string", format: "byte" }, "application/octet-stream", "text"],
    [["multipart/mixed"], OBJECT, "multipart/mixed", "multipart"],
    [["multipart/mixed", MULTIPART], OBJECT, MULTIPART, "multipart"],
    [[MULTIPART, FORM], OBJECT, FORM, "form"],
    [[FORM, MULTIPART], withFields({ file: BINARY }), MULTIPART, "multipart"],
    [["text/plain\r\nX-Other: 1"], OBJECT, "text/plain", "text"],
  ])("%j of %j", async (types, schema, mediaType, encoding) => {
    const content = Object.fromEntries(types.map((type) => [type, { schema }]));
    expect(await bodyOf(content)).toMatchObject({ mediaType, encoding });
  });

  test("a form that is called a string may be one", async () => {
    expect((await bodyOf({ [FORM]: { schema: STRING } })).schema).toEqual({ type: ["object", "string"] });
  });

  test("bytes are asked for as base64", async () => {
    expect((await bodyOf({ "application/pdf": {} })).schema).toEqual(BASE64);
  });

  test("bytes that have a structure name its fields", async () => {
    const { schema } = await bodyOf({ "application/cbor": { schema: withFields({ a: STRING, b: STRING }) } });
    expect(schema.description).toContain("fields a, b.");
  });

  test("XML is asked for as text, with an outline of its elements", async () => {
    const pet = {
      xml: { name: "pet" },
      properties: {
        id: { type: "integer", xml: { attribute: true } },
        name: STRING,
        tags: { type: "array", xml: { wrapped: true }, items: { type: "string", xml: { name: "tag" } } },
        mother: { $ref: "#/components/schemas/Pet" },
      },
    };
    const content = { "application/xml": { schema: { $ref: "#/components/schemas/Pet" } } };
    const { schema } = await bodyOf(content, { components: { schemas: { Pet: pet } } });
    expect(schema).toEqual({
      type: "string",
      description: expect.stringContaining('<pet id=""><name/><tags><tag/></tags><pet/></pet>'),
    });
  });

  test("OpenAPI 3.2's shared media types and item schemas", async () => {
    const root = { openapi: "3.2.0", components: { mediaTypes: { Rows: { itemSchema: OBJECT } } } };
    const body = await bodyOf({ "application/jsonl": { $ref: "#/components/mediaTypes/Rows" } }, root);
    expect(body).toMatchObject({ encoding: "jsonLines", schema: { type: "array", items: OBJECT } });
  });
});

describe("fields", () => {
  const list = { type: "array", items: STRING };
  const file = (contentType = "application/octet-stream") => ({ binary: true, contentType });

  test.each([
    [FORM, "3.0.4", STRING, undefined, undefined],
    [FORM, "3.0.4", list, undefined, undefined],
    [FORM, "3.0.4", list, { explode: false }, { style: "form", explode: false }],
    [FORM, "3.0.4", OBJECT, undefined, { style: "json", explode: false }],
    [FORM, "3.0.4", OBJECT, { style: "deepObject" }, { style: "deepObject", explode: true }],
    [FORM, "3.1.1", list, { contentType: "application/json" }, { style: "json", explode: false }],
    [MULTIPART, "3.0.4", OBJECT, undefined, { contentType: "application/json" }],
    [MULTIPART, "3.0.4", list, { explode: false }, undefined],
    [MULTIPART, "3.1.1", list, { explode: false }, { style: "form", explode: false }],
    [
      MULTIPART,
      "3.0.4",
      BINARY,
      { contentType: "image/*, image/png" },
      { ...file("image/png"), accepts: ["image/*", "image/png"] },
    ],
    [MULTIPART, "3.0.4", { type: "array", items: BINARY }, undefined, file()],
    [MULTIPART, "3.0.4", { type: "string", format: "byte" }, undefined, undefined],
    [MULTIPART, "3.1.1", {}, undefined, file()],
    [MULTIPART, "3.1.1", { anyOf: [BINARY, { type: "null" }] }, undefined, file()],
    [MULTIPART, "3.1.1", { type: "string", contentMediaType: "image/png" }, undefined, file("image/png")],
    [MULTIPART, "3.1.1", STRING, { contentType: "text/csv" }, { contentType: "text/csv" }],
  ])("%s in %s: %j with %j", async (type, openapi, schema, encoding, want) => {
    const body = await bodyOf(
      { [type]: { schema: withFields({ f: schema }), encoding: { f: encoding } } },
      { openapi },
    );
    expect(body.fields?.f).toEqual(want);
  });

  test("a field is judged by all parts of the body together", async () => {
    const schema = { allOf: [withFields({ n: STRING }), withFields({ n: { description: "A number." } })] };
    expect((await bodyOf({ [MULTIPART]: { schema } }, { openapi: "3.1.1" })).fields).toBeUndefined();
  });

  test("a field that may be a file or a list of files takes either", async () => {
    const schema = withFields({ f: { anyOf: [BINARY, { type: "array", items: BINARY }] } });
    const body = await bodyOf({ [MULTIPART]: { schema } });
    expect(body.fields).toEqual({ f: file() });
    expect(body.schema.properties.f.anyOf).toMatchObject([
      { contentEncoding: "base64" },
      { items: { contentEncoding: "base64" } },
    ]);
  });

  test("a file is found through references and composition", async () => {
    const components = {
      schemas: { Upload: withFields({ file: { $ref: "#/components/schemas/File" } }), File: BINARY },
    };
    const schema = { allOf: [{ $ref: "#/components/schemas/Upload" }, OBJECT] };
    const body = await bodyOf({ [MULTIPART]: { schema } }, { components });
    expect(body.fields).toEqual({ file: file() });
    expect(body.schema.allOf[0].properties.file).toEqual(BASE64);
  });
});

describe("Swagger 2.0", () => {
  const field = { name: "ids", in: "formData", type: "array", items: STRING, required: true };
  const upload = { name: "photo", in: "FormData", type: "file" };
  const body = { name: "pet", in: "body", required: true, schema: OBJECT };

  test.each([
    ["a body", { parameters: [body] }, {}, { mediaType: "application/json", required: true, schema: OBJECT }],
    [
      "the document's consumes",
      { parameters: [body] },
      { consumes: ["text/xml"] },
      { mediaType: "text/xml" },
    ],
    [
      "the operation's consumes",
      { parameters: [body], consumes: ["application/hal+json"] },
      { consumes: ["text/xml"] },
      { mediaType: "application/hal+json" },
    ],
    [
      "a form",
      { parameters: [field] },
      { consumes: ["application/json"] },
      {
        mediaType: FORM,
        required: true,
        schema: { required: ["ids"] },
        fields: { ids: { style: "form", explode: false } },
      },
    ],
    [
      "a multipart form",
      { parameters: [{ ...field, collectionFormat: "tsv" }], consumes: [MULTIPART] },
      {},
      { mediaType: MULTIPART, fields: { ids: { style: "tabDelimited" } } },
    ],
    [
      "a file",
      { parameters: [upload] },
      {},
      {
        mediaType: MULTIPART,
        required: false,
        schema: withFields({ photo: BASE64 }),
        fields: { photo: { binary: true } },
      },
    ],
  ])("%s", async (_, operation, root, want) => {
    expect(await operationOf(operation, { swagger: "2.0", ...root })).toMatchObject({
      parameters: [],
      body: want,
    });
  });

  test("a form on GET goes into the query", async () => {
    const operation = await operationOf({ parameters: [field] }, { swagger: "2.0", method: "get" });
    expect(operation).toMatchObject({ parameters: [{ name: "ids", in: "query" }], body: undefined });
  });
});

test("a body on GET is left out if optional, and skips its operation if not", async () => {
  const get = (required) => ({
    get: { requestBody: { required, content: { "application/json": { schema: OBJECT } } } },
  });
  const { api, problems } = await load({ paths: { "/a": get(false), "/b": get(true) } });
  expect(api.operations).toMatchObject([{ label: "GET /a", body: undefined }]);
  expect(api.skipped).toMatchObject([{ label: "GET /b", reason: expect.stringContaining("body with GET") }]);
  expect(problems).toMatchObject([{ severity: "warning", message: expect.stringContaining("GET /a") }]);
});

test("an XML outline is listed whole, even where its elements look like HTML", async () => {
  const schema = withFields({ table: STRING, a: STRING });
  const { description } = (await bodyOf({ "application/xml": { schema } })).schema;
  expect(plainText(description)).toContain("<root><table/><a/></root>");
});
