import { isObject, listIn } from "../../formats/json/objects.ts";
import { typesOf, type SchemaObject } from "../../formats/json-schema/schema.ts";
import { admitNull } from "../../formats/json-schema/merge.ts";
import { isTrue, type Raw } from "./raw-schemas.ts";

const saysNullable = (raw: Raw): boolean => isTrue(raw.nullable) || isTrue(raw["x-nullable"]);

/** Also recognises `allOf: [{$ref}, {nullable: true}]`. */
export const isNullable = (raw: Raw): boolean =>
  saysNullable(raw) ||
  listIn(raw.allOf).some((part) => isObject(part) && saysNullable(part) && !part.properties);

export const hasNullType = (schema: SchemaObject): boolean => typesOf(schema)?.includes("null") ?? false;

export function orNull(schema: SchemaObject): SchemaObject {
  if (!["$ref", "allOf", "anyOf", "oneOf", "not", "if"].some((keyword) => keyword in schema)) {
    return admitNull(schema);
  }
  const { description, ...rest } = schema;
  return { ...(description !== undefined && { description }), anyOf: [rest, { type: "null" }] };
}
