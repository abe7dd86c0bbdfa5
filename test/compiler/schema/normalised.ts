import { Validator } from "@cfworker/json-schema";
import { Ajv2020 } from "ajv/dist/2020.js";
import { expect } from "vitest";
import { SchemaNormaliser } from "../../../src/compiler/schema/normalise.ts";

const ajv = new Ajv2020();

export const ref = (name) => ({ $ref: `#/components/schemas/${name}` });
export const object = (properties, rest = {}) => ({ type: "object", properties, ...rest });

export function normaliser(namedSchemas = {}, { legacy = true, warn = () => {} } = {}) {
  const resolve = (pointer) => namedSchemas[pointer.replace("#/components/schemas/", "")];
  return new SchemaNormaliser({ resolve, warn, legacy, namedSchemas });
}

export function allows(schema, value) {
  const validator = new Validator(JSON.parse(JSON.stringify(schema)), {
    draft: "2020-12",
    formatAssertions: false,
  });
  return validator.validate(value).valid;
}

export function expectValidSchema(schema) {
  expect(ajv.validateSchema(schema) || ajv.errors).toBe(true);
}

/** `raw` normalised, and the same with its definitions, which must be valid JSON Schema. */
export function normalised(raw, named, options) {
  const instance = normaliser(named, options);
  const schema = instance.normalise(raw);
  const whole = { allOf: [schema], $defs: Object.fromEntries(instance.definitions) };
  expectValidSchema(whole);
  return { schema, whole, definitions: (name) => instance.definitions.get(name) };
}
