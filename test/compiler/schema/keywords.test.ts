import { expect, test } from "vitest";
import { normalised, normaliser, object, ref } from "./normalised.ts";

const text = { type: "string" };
const file = { type: "string", format: "binary", contentEncoding: "base64" };

// prettier-ignore
test.each([
  ["required: true on a property", object({ a: { ...text, required: true } }), object({ a: text }, { required: ["a"] })],
  ["repeated and unquoted required names", { required: ["a", "a", 404, null] }, { required: ["a", "404"] }],
  ["type: file", { type: "file" }, file],
  ["a length of bytes, not of their base64", { type: "string", format: "binary", maxLength: 3 }, file],
  ["format: byte", { ...text, format: "byte" }, { ...text, format: "byte", contentEncoding: "base64" }],
  ["a byte that is a number", { type: "integer", format: "byte" }, { type: "integer", format: "byte" }],
  ["3.1's raw bytes", { contentMediaType: "image/png" }, { ...file, contentMediaType: "image/png" }],
  ["3.1's embedded text", { contentMediaType: "application/json" }, { contentMediaType: "application/json" }],
  ["a type in capitals", { type: "String" }, text],
  ["an unknown type", { type: "any" }, {}],
  ["a blank type", { type: null }, {}],
  ["a tuple", { items: [text, {}], additionalItems: false }, { prefixItems: [text, {}], items: false }],
  ["a list of one for items", { items: [text] }, { items: text }],
  ["quoted numbers", { minLength: "1", maximum: "9.5" }, { minLength: 1, maximum: 9.5 }],
  ["senseless keywords", { maxItems: -1, multipleOf: 0, enum: [], allOf: {}, description: 3, items: "x" }, {}],
  ["unquoted choices", { ...text, enum: [1, true, "1"], default: 1 }, { ...text, enum: ["1", "true"], default: "1" }],
  ["quoted choices", { type: "integer", enum: ["1", 2] }, { type: "integer", enum: [1, 2] }],
  ["choices of another type", { type: "integer", enum: ["low"] }, { enum: ["low"] }],
  ["an array's choices", { type: "array", enum: ["a"], items: text }, { type: "array", items: { ...text, enum: ["a"] } }],
  ["a default of another type", { type: "integer", default: "none" }, { type: "integer" }],
  ["nullable", { ...text, nullable: true, enum: ["a"] }, { type: ["string", "null"], enum: ["a", null] }],
  ["x-nullable", { ...text, "x-nullable": true, const: "a" }, { type: ["string", "null"], enum: ["a", null] }],
  ["nullable: false", { ...text, nullable: false }, text],
  ["boolean bounds", { minimum: 0, exclusiveMinimum: true, maximum: 9, exclusiveMaximum: false }, { exclusiveMinimum: 0, maximum: 9 }],
  ["numeric exclusive bounds", { exclusiveMaximum: 9 }, { exclusiveMaximum: 9 }],
  ["a boolean bound alone", { exclusiveMinimum: true }, {}],
  ["a bound beyond 2^53", { type: "integer", maximum: "9223372036854775807" }, { type: "integer", format: "int64" }],
  ["a choice beyond 2^53", { type: "integer", enum: ["9007199254740993"] }, { type: "integer", format: "int64", description: "One of 9007199254740993." }],
  ["noise, and our own keywords", { "x-a": 1, xml: {}, $id: "a", $defs: {}, errorMessage: "x", assertFormat: true }, {}],
  ["an example", { ...text, example: "a", examples: ["b".repeat(999)] }, { ...text, examples: ["a"] }],
  ["a pattern as a literal", { pattern: "/^a+$/" }, { pattern: "^a+$" }],
  ["a pattern of slashes", { pattern: "/users/" }, { pattern: "/users/" }],
  ["draft 4's dependencies", { dependencies: { a: ["b"], c: text } }, { dependentRequired: { a: ["b"] }, dependentSchemas: { c: text } }],
  ["a field pattern that would throw", { patternProperties: { "\\:": text }, additionalProperties: false }, { additionalProperties: true }],
  ["a negation of nothing known", { not: { "x-rule": 1 } }, {}],
])("%s", (_name, given, want) => {
  expect(normalised(given).schema).toEqual(want);
});

test("fields named like keywords stay", () => {
  const given = '{"properties":{"__proto__":{},"$ref":{},"x-note":{},"xml":{},"nullable":{},"readOnly":{}}}';
  expect(JSON.stringify(normalised(JSON.parse(given)).schema)).toBe(given);
});

test("constraints beside a $ref count from 3.1 on", () => {
  const given = { ...ref("A"), description: "Mine.", maxLength: 3 };
  const want = { $ref: "#/$defs/A", description: "Mine." };
  expect(normalised(given, { A: text }).schema).toEqual(want);
  expect(normalised(given, { A: text }, { legacy: false }).schema).toEqual({ ...want, maxLength: 3 });
});

test("a pattern that cannot be enforced is kept, with one warning", () => {
  const warnings = [];
  const instance = normaliser({}, { warn: (message) => warnings.push(message) });
  for (const pattern of ["^a$", "(a", "(a"]) expect(instance.normalise({ pattern })).toEqual({ pattern });
  expect(warnings).toEqual([expect.stringContaining('"(a"')]);
});
