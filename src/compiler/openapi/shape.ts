import { type SchemaObject, typesOf } from "../../formats/json-schema/schema.ts";

/** Tests on a flattened schema that decide how its value is encoded. */

export const hasType = (shape: SchemaObject, type: "object" | "array" | "string"): boolean =>
  typesOf(shape)?.includes(type) ?? false;

export const isObjectShape = (shape: SchemaObject): boolean =>
  hasType(shape, "object") ||
  (shape.type === undefined && (shape.properties ?? shape.additionalProperties) !== undefined);

export const isStructured = (shape: SchemaObject): boolean =>
  isObjectShape(shape) || hasType(shape, "array") || shape.anyOf !== undefined;

/** Raw bytes. The normaliser gives every version's way of saying so this format. */
export const isBinary = (shape: SchemaObject): boolean => shape.format === "binary";

/** The API itself wants base64, so the argument is sent as it is. */
export const isBase64Text = (shape: SchemaObject): boolean =>
  !isBinary(shape) && shape.contentEncoding?.startsWith("base64") === true;
