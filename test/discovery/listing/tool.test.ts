import * as fc from "fast-check";
import { expect, test } from "vitest";
import { inlineSchema } from "../../../src/discovery/listing/inline.ts";
import { listTool } from "../../../src/discovery/listing/tool.ts";
import { allows, expectValidSchema, normalised, object, ref } from "../../compiler/schema/normalised.ts";

const text = { type: "string" };
const count = { type: "integer" };
const to = (name) => ({ $ref: `#/$defs/${name}` });

function list(input, definitions = {}, options = {}) {
  const tool = {
    name: "t",
    description: "Does one thing well. And more.",
    annotations: {},
    output: {},
    input,
  };
  const find = typeof definitions === "function" ? definitions : (name) => definitions[name];
  const listed = listTool(tool, find, { maxChars: 20_000, ...options });
  expectValidSchema(listed.inputSchema);
  return JSON.parse(JSON.stringify(listed));
}

const definitions = {
  Name: { ...text, description: "Theirs." },
  Base: object({ a: text }, { required: ["a"] }),
  Tree: object({ twigs: { type: "array", items: to("Tree") } }),
};

// prettier-ignore
test.each([
  ["a $ref, described anew", { ...to("Name"), description: "Mine." }, { ...text, description: "Mine." }],
  ["allOf", { allOf: [to("Base"), object({ a: { maxLength: 3 }, b: count }, { required: ["b"] })] }, object({ a: { ...text, maxLength: 3 }, b: count }, { required: ["a", "b"] })],
  ["the tighter bound", { allOf: [{ maximum: 5, type: "number" }, { maximum: 9, ...count }] }, { ...count, maximum: 5 }],
  ["a nullable $ref", { anyOf: [to("Name"), { type: "null" }] }, { type: ["string", "null"], description: "Theirs." }],
  ["oneOf", { oneOf: [text, count] }, { anyOf: [text, count] }],
  ["recursion", to("Tree"), object({ twigs: { type: "array", items: { type: "object", description: "(Recursive: shaped as above.)" } } })],
  ["a field that is only required", { required: ["a"] }, { properties: { a: {} }, required: ["a"] }],
  ["an array of anything", { type: "array" }, { type: "array", items: {} }],
  ["a tuple", { type: "array", prefixItems: [text], items: false }, { type: "array", prefixItems: [text], items: {}, maxItems: 1 }],
  ["int64", { ...count, format: "int64" }, { type: ["integer", "string"], format: "int64" }],
  ["int32's own range", { ...count, format: "int32", maximum: 2147483647 }, count],
  ["a pattern that validators throw on", { pattern: "a\\:" }, { description: "Pattern: a\\:" }],
  ["unlisted keywords", { ...text, "x-mcp-header": "A", errorMessage: "No.", assertFormat: true }, text],
  ["a sprawling example", { ...text, examples: ["a".repeat(200), "b"] }, { ...text, examples: ["b"] }],
  ["a conditional field", { if: { required: ["a"] }, else: object({ b: text }) }, { properties: { b: { anyOf: [text, {}] } } }],
])("%s", (_name, given, want) => {
  expect(list(object({ value: given }), definitions).inputSchema).toEqual(object({ value: want }));
});

test("subtypes are offered, with their parent's fields said once", () => {
  const heir = (properties) => ({ allOf: [ref("Pet"), object(properties)] });
  const { schema, definitions: find } = normalised(object({ pet: ref("Pet") }), {
    Pet: object(
      { kind: { enum: ["Cat", "Dog"] }, name: text },
      { required: ["kind"], discriminator: "kind" },
    ),
    Cat: heir({ lives: count }),
    Dog: heir({ bark: text }),
  });
  const anyOf = [
    object({ kind: { enum: ["Cat"] }, lives: count }),
    object({ kind: { enum: ["Dog"] }, bark: text }),
  ];
  expect(list(schema, find).inputSchema.properties.pet).toEqual(
    object({ name: text, kind: {} }, { required: ["kind"], anyOf }),
  );
});

test("a union at the root becomes fields and a sentence", () => {
  const branch = (name) => object({ [name]: text }, { required: [name], additionalProperties: false });
  const { inputSchema } = list({
    oneOf: [branch("id"), branch("email")],
    not: { required: ["x"] },
    enum: [{}],
  });
  expect(inputSchema).toEqual(object({ id: text, email: text }, { description: "Give id, or email." }));
});

test("a description that is only markup gives way to the operation", () => {
  const tool = {
    name: "t",
    description: "<p/>",
    operation: "GET /a",
    annotations: {},
    output: {},
    input: {},
  };
  expect(listTool(tool, () => undefined, { maxChars: 1000 }).description).toBe("GET /a");
});

test.each([
  ["a document's", "GET /a", "Such as Hi."],
  ["a hand-written", undefined, "Such as <b>Hi</b>."],
])("markup in %s tool", (_name, operation, want) => {
  const description = "Such as <b>Hi</b>.";
  const tool = {
    name: "t",
    description,
    operation,
    annotations: {},
    output: {},
    input: object({ a: { description } }),
  };
  const listed = listTool(tool, () => undefined, { maxChars: 1000 });
  expect([listed.description, listed.inputSchema.properties.a.description]).toEqual([want, want]);
});

test("brief keeps a sentence of each description", () => {
  const input = object({ a: { description: "The first sentence. The second." } });
  expect(list(input).inputSchema).toEqual(input);
  const { description, inputSchema } = list(input, {}, { brief: true });
  expect([description, inputSchema.properties.a.description]).toEqual([
    "Does one thing well.",
    "The first sentence.",
  ]);
});

test.each([1000, 5000, 20_000])(
  "a dense web of schemas is cut to %i characters, deepest first",
  (maxChars) => {
    const names = Array.from({ length: 10 }, (_, index) => `s${index}`);
    const web = Object.fromEntries(
      names.map((name) => [name, object(Object.fromEntries(names.map((n) => [n, to(n)])))]),
    );
    const listed = list(object({ deep: to("s0"), last: { ...text, description: "Kept." } }), web, {
      maxChars,
    });
    expect(JSON.stringify(listed).length).toBeLessThanOrEqual(maxChars);
    expect(JSON.stringify(listed)).toContain("(Details cut.)");
    expect(listed.inputSchema.properties.last.description).toBe("Kept.");
  },
);

test("a huge enum does not crowd out its neighbours", () => {
  const zone = { ...text, enum: Array.from({ length: 5000 }, (_, index) => `zone${index}`) };
  const { properties } = list(object({ zone, name: to("Name") }), definitions).inputSchema;
  expect(properties).toEqual({ zone: { ...text, description: "(Details cut.)" }, name: definitions.Name });
});

test("an output schema is inlined exactly, or outlined where it is recursive", () => {
  const find = (name) => definitions[name];
  const exact = inlineSchema(object({ a: { oneOf: [to("Name"), { not: text, "x-a": 1 }] } }), find, 1000);
  expect(exact).toEqual(object({ a: { oneOf: [definitions.Name, { not: text }] } }));
  expect(inlineSchema(to("Tree"), find, 1000).properties.twigs.items.description).toContain("Recursive");
});

test("the listed schema never refuses what the full one allows", async () => {
  const key = fc.constantFrom("a", "b");
  const scalar = fc.constantFrom(null, 0, 1, 1.5, "", "x", true);
  const few = (item) => fc.array(item, { minLength: 1, maxLength: 2 });
  const value = (depth) =>
    depth === 0 ? scalar : fc.oneof(scalar, few(value(depth - 1)), fc.dictionary(key, value(depth - 1)));
  const keywords = (sub) => ({
    type: fc.constantFrom("object", "array", "string", "integer", "number", "null", ["object", "null"]),
    enum: fc.uniqueArray(scalar, { minLength: 1, maxLength: 3 }),
    const: scalar,
    required: key.map((name) => [name]),
    minimum: fc.nat(1),
    properties: fc.dictionary(key, sub),
    patternProperties: fc.dictionary(key, sub),
    dependentSchemas: fc.dictionary(key, sub),
    ...Object.fromEntries(["additionalProperties", "items", "not", "if", "else"].map((name) => [name, sub])),
    ...Object.fromEntries(["allOf", "anyOf", "oneOf", "prefixItems"].map((name) => [name, few(sub)])),
  });
  const objectSchema = (depth) => {
    const sub =
      depth === 0 ? fc.boolean() : fc.oneof(fc.boolean(), { weight: 5, arbitrary: objectSchema(depth - 1) });
    const entries = Object.entries(keywords(sub)).map(([name, given]) => fc.tuple(fc.constant(name), given));
    return fc.array(fc.oneof(...entries), { maxLength: 3 }).map(Object.fromEntries);
  };
  const values = await fc.sample(value(2), { seed: 1, numRuns: 60 });
  const isArguments = (given) => given?.constructor === Object;
  let compared = 0;
  const property = fc.property(objectSchema(2), fc.constantFrom(250, 20_000), (schema, maxChars) => {
    for (const [input, given] of [
      [schema, values.filter(isArguments)],
      [object({ a: schema }), values.map((a) => ({ a }))],
    ]) {
      const { inputSchema } = list(input, {}, { maxChars });
      const legal = given.filter((each) => allows(input, each));
      compared += legal.length;
      expect(legal.filter((each) => !allows(inputSchema, each))).toEqual([]);
    }
  });
  await fc.assert(property, { seed: 1, numRuns: 300 });
  expect(compared).toBeGreaterThan(5000);
});
