import { expect, test } from "vitest";
import { indexed, toolOf } from "./indexed.ts";

const object = (properties, required = Object.keys(properties)) => ({ type: "object", properties, required });
const text = { type: "string" };
const definitions = {
  Line: object({ sku: text, note: text }, ["sku"]),
  Node: object({ next: { $ref: "#/$defs/Node" } }),
};

test.each([
  { name: "nothing required", given: object({ q: text }, []), want: undefined },
  {
    name: "nested as the call takes them",
    given: object({
      pathParameters: object({ id: { type: "integer" } }),
      requestBody: object({ a: text }, []),
    }),
    want: { pathParameters: { id: "integer" }, requestBody: "object" },
  },
  { name: "a few choices", given: object({ size: { enum: ["s", "m"] } }), want: { size: "s|m" } },
  { name: "many choices", given: object({ c: { ...text, enum: [..."abcdefghij"] } }), want: { c: "string" } },
  { name: "nullable", given: object({ a: { type: ["null", "number"] } }), want: { a: "number" } },
  {
    name: "items by reference",
    given: object({ lines: { type: "array", items: { $ref: "#/$defs/Line" } } }),
    want: { lines: [{ sku: "string" }] },
  },
  {
    name: "all parts of a composition",
    given: object({ body: { allOf: [{ $ref: "#/$defs/Line" }, object({ count: { type: "integer" } })] } }),
    want: { body: { sku: "string", count: "integer" } },
  },
  {
    name: "the first alternative",
    given: object({ to: { oneOf: [object({ email: text }), object({ phone: text })] } }),
    want: { to: { email: "string" } },
  },
  {
    name: "recursion, cut",
    given: object({ node: { $ref: "#/$defs/Node" } }),
    want: { node: { next: { next: { next: "object" } } } },
  },
  { name: "required but not described", given: object({}, ["constructor"]), want: { constructor: "any" } },
])("a hit's required arguments: $name", async ({ given, want }) => {
  const [hit] = await indexed([toolOf("POST /orders", "", { input: given })], definitions).search("orders");
  expect(hit.required).toEqual(want);
});
