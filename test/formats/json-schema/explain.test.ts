import { expect, test } from "vitest";
import { explain } from "../../../src/formats/json-schema/explain.ts";
import { Validator } from "../../../src/formats/json-schema/validator.ts";

const tagged = (kind, field) => ({ properties: { kind: { const: kind } }, required: ["kind", field] });
const pets = { anyOf: [tagged("cat", "lives"), tagged("dog", "bark")] };
const either = { anyOf: [{ required: ["a", "b"] }, { required: ["c", "d"] }] };
// oxlint-disable-next-line unicorn/no-thenable -- JSON Schema's keyword
const conditional = { if: { required: ["a"] }, then: { required: ["b"] }, else: { required: ["c"] } };

test.each([
  ["an unknown tag", pets, { kind: "cow" }, 'kind must be "cat", or "dog"; got the string "cow".'],
  ["a known tag", pets, { kind: "dog" }, "bark is required."],
  ["no branch begun", either, {}, 'the arguments must have "a" and "b", or "c" and "d".'],
  ["one branch begun", either, { c: 1 }, "d is required."],
  ["a condition met", conditional, { a: 1 }, "b is required."],
  ["a condition unmet", conditional, {}, "c is required."],
  [
    "a forbidden value",
    { not: { enum: [1, 2] } },
    1,
    "the arguments must not be one of 1, 2; got the number 1.",
  ],
  [
    "forbidden fields",
    { not: { required: ["a", "b"] } },
    { a: 1, b: 1 },
    'the arguments must not have "a" and "b".',
  ],
  ["a missing item", { contains: { const: 1 } }, [2], "the arguments must have an item that is 1."],
  [
    "a wrong key",
    { propertyNames: { pattern: "^a" } },
    { b: 1 },
    'the arguments must have only keys that are matching ^a; got the string "b".',
  ],
  ["a dependent field", { dependentRequired: { a: ["b"], c: ["d"] } }, { a: 1 }, "b is required."],
  ["a dependent schema", { dependentSchemas: { a: { required: ["b"] } } }, { a: 1 }, "b is required."],
])("%s", (_name, schema, value, want) => {
  expect(explain(value, schema, new Validator(() => undefined))).toEqual([want]);
});
