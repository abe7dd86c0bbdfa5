import { expect, test } from "vitest";
import { objectFields } from "../../../src/compiler/schema/fields.ts";
import { normalised, object, ref } from "./normalised.ts";

const text = { type: "string" };
const count = { type: "integer" };
const named = { A: object({ a: text }, { required: ["a"] }) };

// prettier-ignore
test.each([
  ["through $ref and allOf", { allOf: [ref("A"), object({ b: count })] }, { properties: { a: text, b: count }, required: ["a"], open: false }],
  ["nullable", { ...ref("A"), nullable: true }, { properties: { a: text }, required: ["a"], open: false }],
  ["a union", { oneOf: [ref("A"), object({ a: count, b: text }), text] }, { properties: { a: { anyOf: [text, count] }, b: text }, required: [], open: false }],
  ["a dictionary", { additionalProperties: text }, { properties: {}, required: [], open: true }],
  ["an array", { type: "array" }, undefined],
  ["a union of scalars", { oneOf: [text, count] }, undefined],
  ["anything", {}, undefined],
])("%s", (_name, given, want) => {
  const { schema, definitions } = normalised(given, named);
  expect(objectFields(schema, definitions)).toEqual(want);
});
