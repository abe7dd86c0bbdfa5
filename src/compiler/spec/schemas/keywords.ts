import { z } from "zod";

const schema = z.union([z.boolean(), z.record(z.string(), z.unknown())]);
const schemaList = z.array(schema).min(1);
const schemaMap = z.record(z.string(), schema);
const size = z.int().min(0);
const names = z.array(z.string());
const type = z.enum(["string", "number", "integer", "boolean", "array", "object", "null"]);
/** A bound beyond 2^53 is read as its digits. */
const bound = z.union([
  z.number(),
  z
    .string()
    .regex(/^-?\d{16,}$/, "must be a number")
    .transform(Number),
]);

const each = <Form>(form: Form, keywords: string) =>
  Object.fromEntries(keywords.split(" ").map((keyword) => [keyword, form]));

/** JSON Schema 2020-12's keywords, and `errorMessage`. */
export const KEYWORD_SCHEMAS: Record<string, z.ZodType> = {
  type: z.union([type, z.array(type).min(1)]),
  enum: z.array(z.unknown()).min(1),
  required: names,
  dependentRequired: z.record(z.string(), names),
  multipleOf: z.number().positive(),
  examples: z.array(z.unknown()),
  ...each(z.unknown(), "const default"),
  ...each(z.string(), "$ref title description format pattern contentEncoding contentMediaType errorMessage"),
  ...each(z.boolean(), "uniqueItems deprecated readOnly writeOnly"),
  ...each(bound, "minimum maximum exclusiveMinimum exclusiveMaximum"),
  ...each(size, "minLength maxLength minItems maxItems minContains maxContains minProperties maxProperties"),
  ...each(
    schema,
    "items contains additionalProperties propertyNames unevaluatedItems unevaluatedProperties not if then else",
  ),
  ...each(schemaList, "allOf anyOf oneOf prefixItems"),
  ...each(schemaMap, "properties patternProperties dependentSchemas"),
};

/** Keywords that do not constrain a value. Definitions are compiled when a `$ref` reaches them. */
export const isPassedOver = (keyword: string): boolean =>
  /^(?:\$schema|\$id|\$anchor|\$comment|\$defs|definitions|x-.*)$/.test(keyword);
