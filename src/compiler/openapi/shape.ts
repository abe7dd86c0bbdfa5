import { definitionName, type Schema, type SchemaObject, typesOf } from "../../catalog/schema.ts";
import type { Context } from "./context.ts";

/** Questions about a normalised schema that decide how its value travels. */

const MAX_LINKS = 100;

/** The schema with its own `$ref` followed, and a wrapper around a single schema (or that and null) removed. */
export function resolved(schema: Schema | undefined, context: Context): SchemaObject {
  let shape = typeof schema === "object" ? schema : {};
  for (let links = 0; links < MAX_LINKS; links++) {
    const { $ref, allOf, anyOf, oneOf, ...beside } = shape;
    const parts = [
      ...($ref === undefined ? [] : [context.schemas.definitions.get(definitionName($ref))]),
      ...[allOf, anyOf, oneOf].flatMap((branches) => branches ?? []),
    ].filter((part): part is SchemaObject => typeof part === "object" && part.type !== "null");
    if (parts.length !== 1) break;
    shape = { ...parts[0], ...beside };
  }
  return shape;
}

export const hasType = (shape: SchemaObject, type: "object" | "array" | "string"): boolean =>
  typesOf(shape)?.includes(type) ?? false;

export const isObjectShape = (shape: SchemaObject): boolean =>
  hasType(shape, "object") ||
  (shape.type === undefined && (shape.properties ?? shape.additionalProperties) !== undefined);

export const isStructured = (shape: SchemaObject): boolean =>
  isObjectShape(shape) ||
  hasType(shape, "array") ||
  (shape.allOf ?? shape.anyOf ?? shape.oneOf) !== undefined;

/** The API itself wants base64, so the argument is sent as it is. */
export const isBase64Text = (shape: SchemaObject): boolean =>
  shape.format === "byte" || shape.format === "base64" || /^base64/.test(shape.contentEncoding ?? "");

/** Raw bytes, as OpenAPI 3.0 or 3.1 says it. */
export const isBinary = (shape: SchemaObject): boolean =>
  shape.format === "binary" ||
  shape.contentEncoding === "binary" ||
  (typeof shape.contentMediaType === "string" && !isStructured(shape) && !isBase64Text(shape));
