import type { SchemaObject } from "../../formats/json-schema/schema.ts";

const text: SchemaObject = { type: "string" };

/** The argument for some bytes: an object that holds them as text or base64, or the base64 alone. */
export const fileSchema = (isNamed: boolean): SchemaObject => ({
  type: ["object", "string"],
  contentEncoding: "base64",
  properties: { ...(isNamed && { filename: text }), text, base64: text, contentType: text },
  additionalProperties: false,
});
