import { describe, expect, test } from "vitest";
import { SchemaError } from "../../../src/compiler/schema/definitions.ts";
import { reachableDefinitions } from "../../../src/compiler/schema/reachable.ts";
import { allows, normalised, normaliser, object, ref } from "./normalised.ts";

const text = { type: "string" };
const count = { type: "integer" };
const closed = (properties) => object(properties, { additionalProperties: false });
const tagged = (rest) =>
  object({ kind: text }, { required: ["kind"], discriminator: { propertyName: "kind" }, ...rest });
const heir = (parent, properties) => ({ allOf: [ref(parent), object(properties)] });
const pets = { Cat: heir("Pet", { lives: count }), Dog: heir("Pet", { bark: text }) };

const CASES = {
  "nullable beside a $ref": {
    given: { ...ref("A"), nullable: true },
    named: { A: { ...text, enum: ["a"] } },
    good: [null, "a"],
    bad: ["b"],
  },
  "nullable beside allOf": {
    given: { type: "object", nullable: true, allOf: [object({ a: text })] },
    good: [null, { a: "" }],
    bad: [{ a: 1 }],
  },
  "nullable inside allOf": {
    given: { allOf: [ref("A"), { nullable: true }] },
    named: { A: text },
    good: [null],
    bad: [1],
  },
  "overlapping oneOf": {
    given: { oneOf: [object({ a: text }), object({ b: text })] },
    good: [{ a: "" }, {}],
    bad: [1, { a: 1, b: 1 }],
  },
  "oneOf beside anyOf": {
    given: { oneOf: [text, count], anyOf: [count, { type: "boolean" }] },
    good: [1],
    bad: ["", true],
  },
  "closed parts": {
    given: object({ own: text }, { allOf: [ref("A"), closed({ b: count })] }),
    named: { A: closed({ a: text }) },
    good: [{ own: "", a: "", b: 1 }],
    bad: [{ other: 1 }, { a: 1 }],
  },
  "a closed part that is also used alone": {
    given: object({ alone: ref("A"), extended: heir("A", { b: text }) }),
    named: { A: closed({ a: text }) },
    good: [{ extended: { a: "", b: "" } }],
    bad: [{ alone: { b: "" } }],
  },
  "a closed object with a union": {
    given: { ...closed({ a: text }), oneOf: [closed({ b: text }), closed({ c: text })] },
    good: [{ a: "", c: "" }],
    bad: [{ d: "" }],
  },
  "a closed object that requires a field it does not declare": {
    given: { ...closed({ a: text }), required: ["b"] },
    good: [{ b: 1 }],
    bad: [{ b: 1, c: 1 }],
  },
  "an heir of a dictionary": {
    given: heir("A", { b: text }),
    named: { A: object({ a: text }, { additionalProperties: count }) },
    good: [{ a: "", b: "", other: 1 }],
    bad: [{ other: "" }, { b: 1 }],
  },
  "a dictionary of its own heirs": {
    given: ref("A"),
    named: { A: { type: "object", additionalProperties: heir("A", { b: text }) } },
    good: [{ x: { b: "", y: { b: "" } } }],
    bad: [{ x: { y: { b: 1 } } }],
  },
  unevaluatedProperties: {
    given: { allOf: [object({ a: text })], unevaluatedProperties: false },
    good: [{ a: "" }],
    bad: [{ b: "" }],
  },
  "read-only behind a $ref": {
    given: object({ id: ref("Id"), a: text }, { required: ["id", "a"] }),
    named: { Id: { ...text, readOnly: true } },
    good: [{ a: "" }],
    bad: [{}],
  },
  "read-only in one part, required in another": {
    given: { allOf: [ref("Stored"), ref("Named")], required: ["id"] },
    named: { Stored: object({ id: { readOnly: true } }), Named: { required: ["id", "a"] } },
    good: [{ a: "" }],
    bad: [{}],
  },
  "a part that is read-only for one heir only": {
    given: object({ plain: ref("A"), stored: heir("A", { id: { readOnly: true } }) }),
    named: { A: object({ id: text }, { required: ["id"] }) },
    good: [{ stored: {} }],
    bad: [{ plain: {} }],
  },
  "subtypes by name, and theirs": {
    given: { allOf: [ref("Pet")], description: "Any pet." },
    named: { Pet: tagged(), ...pets, Lion: heir("Cat", { mane: count }) },
    good: [{ kind: "Cat", lives: 9 }, { kind: "Lion", mane: 1 }, { kind: "Pet" }, { kind: "unlisted" }],
    bad: [{ kind: "Cat", lives: "" }, { kind: "Lion", lives: "" }, {}],
  },
  "subtypes by mapping": {
    given: ref("Pet"),
    named: {
      Pet: tagged({
        discriminator: { propertyName: "kind", mapping: { c: "Cat", d: ref("Dog").$ref, x: "Gone" } },
      }),
      ...pets,
    },
    good: [
      { kind: "c", lives: 9 },
      { kind: "d", lives: "" },
    ],
    bad: [
      { kind: "c", lives: "" },
      { kind: "d", bark: 1 },
    ],
  },
  "subtypes of a closed Swagger 2.0 parent, with tags in another case": {
    given: ref("Pet"),
    named: {
      Pet: { ...closed({ kind: { enum: ["cat", "dog"] } }), required: ["kind"], discriminator: "kind" },
      ...pets,
    },
    good: [{ kind: "cat", lives: 9 }],
    bad: [{ kind: "Cat" }, { kind: "dog", lives: 9 }],
  },
  "a union whose branches inherit from it": {
    given: object({ any: ref("Pet"), cat: ref("Cat") }),
    named: {
      Pet: tagged({
        oneOf: [ref("Cat"), ref("Dog")],
        discriminator: { propertyName: "kind", mapping: { c: "Cat", d: "Dog" } },
      }),
      ...pets,
    },
    good: [{ any: { kind: "d", bark: "" }, cat: { kind: "c" } }],
    bad: [{ any: { kind: "d", bark: 1 } }, { cat: {} }],
  },
  "references that loop without reading anything": {
    given: object({ a: ref("A"), self: ref("Self") }),
    named: { A: { ...text, allOf: [ref("B")] }, B: { anyOf: [ref("A")] }, Self: ref("Self") },
    good: [{ a: "", self: 1 }],
    bad: [{ a: 1 }],
  },
  "parts that include each other": {
    given: ref("A"),
    named: { A: { allOf: [ref("B"), object({ a: text })] }, B: { allOf: [ref("A"), object({ b: text })] } },
    good: [{ a: "", b: "" }],
    bad: [{ a: 1 }, { b: 1 }],
  },
  recursion: {
    given: ref("A"),
    named: { A: object({ next: ref("A"), a: text }) },
    good: [{ next: { next: { a: "" } } }],
    bad: [{ next: { next: { a: 1 } } }],
  },
  "names that differ only in odd characters": {
    given: object({ a: ref("A B"), b: ref("A«B") }),
    named: { "A B": text, "A«B": count },
    good: [{ a: "", b: 1 }],
    bad: [{ b: "" }],
  },
};

test.each(Object.entries(CASES))("%s", (_name, { given, named, good, bad }) => {
  const { whole } = normalised(given, named);
  expect([...good, ...bad].filter((value) => allows(whole, value))).toEqual(good);
});

describe("a missing target", () => {
  const named = {
    A: object({ b: ref("B") }),
    B: object({ a: ref("A"), gone: ref("Gone"), fine: ref("Fine") }),
    Fine: text,
  };

  test("fails every schema that reaches it, and no other", () => {
    const instance = normaliser(named);
    for (const given of [ref("A"), ref("B"), { items: ref("A") }, ref("Gone")]) {
      expect(() => instance.normalise(given)).toThrow(SchemaError);
      expect(() => instance.normalise(given)).toThrow("schemas/Gone");
    }
    expect(instance.normalise(ref("Fine"))).toEqual({ $ref: "#/$defs/Fine" });
    expect([...instance.definitions.keys()]).toEqual(["Fine"]);
  });
});

test("a ring of 20,000 schemas is converted once each, with no deep stack", () => {
  const size = 20_000;
  const link = (index) => [`S${index}`, object({ next: ref(`S${(index + 1) % size}`), first: ref("S0") })];
  const instance = normaliser(Object.fromEntries(Array.from({ length: size }, (_, index) => link(index))));
  const roots = [instance.normalise(ref("S0")), instance.normalise(ref("S7"))];
  expect(instance.definitions.size).toBe(size);
  expect(reachableDefinitions(roots, instance.definitions).size).toBe(size);
  expect(reachableDefinitions([text], instance.definitions).size).toBe(0);
});

test("endless nesting is refused", () => {
  const given = { type: "array" };
  given.items = given;
  expect(() => normaliser().normalise(given)).toThrow("nested more than 200 levels");
});
