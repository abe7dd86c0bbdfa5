import { describe, expect, test } from "vitest";
import { object, ref } from "../../compiler/schema/normalised.ts";
import { formOf, openApi, serveDocuments, swagger } from "./support.ts";

const FORM = "application/x-www-form-urlencoded";
const MULTIPART = "multipart/form-data";
const text = { type: "string" };
const count = { type: "integer" };
const list = (items) => ({ type: "array", items });
const binary = { type: "string", format: "binary" };
const BYTES = btoa("\x00\xff\r\n");
const closed = (properties) => object(properties, { additionalProperties: false });

const kinds = Array.from({ length: 20 }, (_, index) => `Kind${index}`);
const schemas = {
  Card: object({ number: text }, { required: ["number"] }),
  Bank: object({ iban: text, id: { ...count, format: "int64" } }, { required: ["iban"] }),
  Upload: closed({ file: binary }),
  Author: object({ books: list(ref("Book")) }),
  Book: object({ author: ref("Author"), pages: count }),
  Node: object(
    { kind: text, child: ref("Node") },
    { required: ["kind"], discriminator: { propertyName: "kind" } },
  ),
  ...Object.fromEntries(kinds.map((kind) => [kind, { allOf: [ref("Node"), object({ size: count })] }])),
};
const payment = { oneOf: [ref("Card"), ref("Bank")] };
const nested = (depth, leaf) => (depth === 0 ? leaf : { kind: kinds[depth], child: nested(depth - 1, leaf) });

// prettier-ignore
const JSON_BODIES = [
  ["one branch of a union", payment, { iban: "X" }, { neither: 1 }],
  ["both branches of a union", payment, { iban: "X", number: "1" }, { iban: 1 }],
  ["a union beside fields", object({ amount: count }, { ...payment, required: ["amount"] }), { amount: 1, number: "1" }, { number: "1" }],
  ["a union of scalar and list", { anyOf: [text, list(text)] }, "[1]", 1],
  ["closed parts", { allOf: [closed({ a: text }), closed({ b: text })] }, { a: "", b: "" }, { c: "" }],
  ["mutual recursion", ref("Author"), { books: [{ author: { books: [{ pages: 1 }] } }] }, { books: [{ author: { books: [{ pages: "" }] } }] }],
  ["a deep tree of subtypes", ref("Node"), nested(10, { kind: "Kind0", size: 1 }), nested(2, { kind: "Kind0", size: "" })],
  ["a nullable reference", object({ card: { allOf: [ref("Card")], nullable: true } }), { card: null }, { card: {} }],
  ["an empty object", object({ a: { ...text, default: "shown" } }), {}, []],
  ["false", { type: "boolean" }, false, "no"],
];

const meta = object({ a: count });
const file = (type = "application/octet-stream") => ({ type, base64: BYTES });

// prettier-ignore
const FORMS = [
  ["a file", "3.0.3", MULTIPART, { schema: object({ file: binary, note: text }) }, { file: BYTES, note: "é" }, [["file", file()], ["note", "é"]]],
  ["files", "3.0.3", MULTIPART, { schema: object({ files: list(binary) }) }, { files: [BYTES, BYTES] }, [["files", file()], ["files", file()]]],
  ["files under any name", "3.0.3", MULTIPART, { schema: object({ note: text }, { additionalProperties: binary }) }, { note: "a", scan: BYTES }, [["note", "a"], ["scan", file()]]],
  ["a typed file", "3.0.3", MULTIPART, { schema: ref("Upload"), encoding: { file: { contentType: "image/png, image/gif" } } }, { file: BYTES }, [["file", file("image/png")]]],
  ["a file in a union", "3.0.3", MULTIPART, { schema: { oneOf: [ref("Upload"), ref("Card")] } }, { file: BYTES }, [["file", file()]]],
  ["a nullable file", "3.1.0", MULTIPART, { schema: object({ file: { anyOf: [binary, { type: "null" }] } }) }, { file: BYTES }, [["file", file()]]],
  ["a file by its media type", "3.1.0", MULTIPART, { schema: object({ file: { contentMediaType: "image/png" } }) }, { file: BYTES }, [["file", file("image/png")]]],
  ["a file among closed parts", "3.1.0", MULTIPART, { schema: { allOf: [ref("Upload"), closed({ note: text })] } }, { file: BYTES, note: "hi" }, [["file", file()], ["note", "hi"]]],
  ["a field that a part only describes", "3.1.0", MULTIPART, { schema: { allOf: [ref("Card"), object({ number: { description: "Long." } })] } }, { number: "42" }, [["number", "42"]]],
  ["base64 that stays text", "3.0.3", MULTIPART, { schema: object({ sum: { ...text, format: "byte" } }) }, { sum: BYTES }, [["sum", BYTES]]],
  ["an object part", "3.0.3", MULTIPART, { schema: object({ meta }) }, { meta: { a: 1 } }, [["meta", '{"a":1}']]],
  ["an object in a form", "3.0.3", FORM, { schema: object({ meta }) }, { meta: { a: 1 } }, [["meta", '{"a":1}']]],
  ["a joined list", "3.0.3", FORM, { schema: object({ a: list(text) }), encoding: { a: { explode: false } } }, { a: ["x", "y"] }, [["a", "x,y"]]],
  ["a deep list", "3.0.3", FORM, { schema: object({ a: list(meta) }), encoding: { a: { style: "deepObject" } } }, { a: [{ a: 1 }] }, [["a[0][a]", "1"]]],
];

const field = (name, rest) => ({ name, in: "formData", ...rest });

// prettier-ignore
const SWAGGER_FORMS = [
  ["fields", [FORM], [field("a", text), field("b", count)], { a: "x y", b: 0 }, FORM, [["a", "x y"], ["b", "0"]]],
  ["fields with no consumes", undefined, [field("a", text)], { a: "x" }, FORM, [["a", "x"]]],
  ["a list, csv by default", [FORM], [field("a", list(text))], { a: ["x", "y"] }, FORM, [["a", "x,y"]]],
  ["a multi list", [FORM], [field("a", { ...list(text), collectionFormat: "multi" })], { a: ["x", "y"] }, FORM, [["a", "x"], ["a", "y"]]],
  ["a file", [FORM, MULTIPART], [field("f", { type: "file" }), field("a", list(text))], { f: BYTES, a: ["x", "y"] }, MULTIPART, [["f", file()], ["a", "x,y"]]],
];

const post = (operationId, rest) => [`/${operationId}`, { post: { operationId, ...rest } }];
const taking = (operationId, type, media) =>
  post(operationId, { requestBody: { required: true, content: { [type]: media } } });
const document = (version, paths) => openApi(version, Object.fromEntries(paths), { components: { schemas } });
const forms = FORMS.map(([, , type, media], index) => taking(`form${index}`, type, media));
const bodyParameter = { name: "pet", in: "body", required: true, schema: { $ref: "#/definitions/Pet" } };

const served = serveDocuments({
  json: document("3.0.3", [
    ...JSON_BODIES.map(([, schema], index) => taking(`json${index}`, "application/json", { schema })),
    taking("merge", "application/merge-patch+json", {
      schema: object({
        note: { ...text, nullable: true },
        meta: object({ a: { ...count, nullable: true } }),
        size: { ...count, default: 1 },
      }),
    }),
    taking("patch", "application/json-patch+json", {
      schema: list(object({ op: text, path: text, value: {} })),
    }),
  ]),
  forms0: document("3.0.3", forms),
  forms1: document("3.1.0", forms),
  swagger: swagger(
    Object.fromEntries([
      ...SWAGGER_FORMS.map(([, consumes, parameters], index) =>
        post(`form${index}`, { consumes, parameters }),
      ),
      post("body", { parameters: [bodyParameter] }),
      post("ownType", {
        consumes: ["application/xml", "application/vnd.pet+json"],
        parameters: [bodyParameter],
      }),
    ]),
    { definitions: { Pet: object({ name: { ...text, "x-nullable": true } }, { required: ["name"] }) } },
  ),
});

describe("JSON", () => {
  test.each(JSON_BODIES.map((row, index) => [...row, index]))(
    "%s",
    async (_name, _schema, good, bad, index) => {
      const request = await served.sent("json", `json${index}`, { requestBody: good });
      expect(JSON.parse(request.body)).toEqual(good);
      expect(await served.refusal("json", `json${index}`, { requestBody: bad })).toContain("requestBody");
    },
  );

  test("a 64-bit id in a union goes as a number", async () => {
    const request = await served.sent("json", "json0", {
      requestBody: { iban: "X", id: "9007199254740993" },
    });
    expect(request.body).toBe('{"iban":"X","id":9007199254740993}');
  });

  test.each([
    ["merge", "application/merge-patch+json", { note: null, meta: { a: null } }],
    ["patch", "application/json-patch+json", [{ op: "add", path: "/a", value: null }]],
  ])("a %s keeps its nulls and gains nothing", async (tool, type, requestBody) => {
    const want = { headers: { "content-type": type }, body: JSON.stringify(requestBody) };
    expect(await served.sent("json", tool, { requestBody })).toMatchObject(want);
  });
});

describe("forms", () => {
  test.each(FORMS.map((row, index) => [...row, index]))(
    "%s",
    async (_name, version, type, _media, requestBody, want, index) => {
      const request = await served.sent(`forms${version[2]}`, `form${index}`, { requestBody });
      expect(request.headers["content-type"]).toContain(type);
      expect(await formOf(request)).toEqual(want);
    },
  );

  test("a file that is not base64 is refused", async () => {
    expect(await served.refusal("forms0", "form0", { requestBody: { file: "not base64!" } })).toContain(
      "base64",
    );
  });
});

describe("Swagger 2.0", () => {
  test.each(SWAGGER_FORMS.map((row, index) => [...row, index]))(
    "%s",
    async (_name, _consumes, _fields, requestBody, type, want, index) => {
      const request = await served.sent("swagger", `form${index}`, { requestBody });
      expect(request.headers["content-type"]).toContain(type);
      expect(await formOf(request)).toEqual(want);
    },
  );

  test.each([
    ["body", "application/json"],
    ["ownType", "application/vnd.pet+json"],
  ])("%s is sent unwrapped, as %s", async (tool, type) => {
    const want = { headers: { "content-type": type }, body: '{"name":null}' };
    expect(await served.sent("swagger", tool, { requestBody: { name: null } })).toMatchObject(want);
    expect(await served.refusal("swagger", tool, {})).toContain("requestBody is required");
  });
});
