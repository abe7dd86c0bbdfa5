import type { Json } from "../json/objects.ts";

export type SchemaType = "null" | "boolean" | "integer" | "number" | "string" | "array" | "object";

/** JSON Schema 2020-12. A `$ref` always has the form that `definitionRef` gives. */
export type Schema = boolean | SchemaObject;

export interface SchemaObject {
  $ref?: string;
  type?: SchemaType | SchemaType[];
  description?: string;
  default?: Json;
  enum?: Json[];
  const?: Json;
  /** `int64` and `uint64` also admit digits as a string. Other formats are only shown. */
  format?: string;
  pattern?: string;
  contentEncoding?: string;
  properties?: Record<string, Schema>;
  patternProperties?: Record<string, Schema>;
  additionalProperties?: Schema;
  required?: string[];
  items?: Schema;
  prefixItems?: Schema[];
  allOf?: Schema[];
  anyOf?: Schema[];
  oneOf?: Schema[];
  /** Ours, listed after the description, which may be replaced or cut: what the choices are, or mean. */
  choicesNote?: string;
  /** Ours, never listed: the text for a bad value. */
  errorMessage?: string;
  /** Ours, never listed: `format` is enforced, because the operator wrote it. */
  assertFormat?: true;
  /** Ours, never listed: members that the document declares as read-only. They are not offered, but known. */
  readOnlyNames?: string[];
  /** Ours, never listed: what each absent member is sent as, because the operator wrote its `default`. */
  sentDefaults?: Record<string, Json>;
  [keyword: string]: unknown;
}

/** Finds a server's shared schema by name. */
export type Definitions = (name: string) => Schema | undefined;

const DEFINITION_PREFIX = "#/$defs/";

/** `name` matches `[A-Za-z0-9_.-]+`, so it needs no escaping. */
export const definitionRef = (name: string): string => DEFINITION_PREFIX + name;
export const definitionName = (ref: string): string => ref.slice(DEFINITION_PREFIX.length);

export const COMPOSITIONS = new Set(["allOf", "anyOf", "oneOf"]);

const ONE_SCHEMA = new Set([
  "items",
  "contains",
  "additionalProperties",
  "propertyNames",
  "unevaluatedItems",
  "unevaluatedProperties",
  "not",
  "if",
  "then",
  "else",
]);
const SCHEMA_LIST = new Set([...COMPOSITIONS, "prefixItems"]);
const SCHEMA_MAP = new Set(["properties", "patternProperties", "dependentSchemas", "$defs"]);

/** A copy of `schema` with each direct subschema replaced. `path` leads from `schema` to the subschema. */
export function mapSubschemas(
  schema: SchemaObject,
  replace: (subschema: Schema, path: [keyword: string, key?: string | number]) => Schema,
): SchemaObject {
  const copy = { ...schema };
  for (const keyword in schema) {
    const value = schema[keyword];
    if (value === undefined) continue;
    if (ONE_SCHEMA.has(keyword)) {
      copy[keyword] = replace(value as Schema, [keyword]);
    } else if (SCHEMA_LIST.has(keyword)) {
      copy[keyword] = (value as Schema[]).map((item, index) => replace(item, [keyword, index]));
    } else if (SCHEMA_MAP.has(keyword)) {
      const entries = Object.entries(value as Record<string, Schema>);
      copy[keyword] = Object.fromEntries(entries.map(([key, item]) => [key, replace(item, [keyword, key])]));
    }
  }
  return copy;
}

export function typesOf(schema: SchemaObject): SchemaType[] | undefined {
  return typeof schema.type === "string" ? [schema.type] : schema.type;
}
