import { typesOf, type SchemaObject } from "../../formats/json-schema/schema.ts";
import { firstSentence, plainText } from "../../formats/text/prose.ts";

/** How descriptions are listed: as written, without markup, the first sentence only, or not at all. */
export type Wording = "verbatim" | "whole" | "brief" | "bare";

const BRIEF_DESCRIPTION = 120;
const LONGEST_SAMPLE = 100;
const INT32 = 2 ** 31;
const COPIED = ["const", "multipleOf", "uniqueItems", "contentEncoding", "contentMediaType", "deprecated"];
const LEAST_COUNTS = ["minLength", "minItems", "minProperties"];
const LIMITS = [
  "minimum",
  "maximum",
  "exclusiveMinimum",
  "exclusiveMaximum",
  "maxLength",
  "maxItems",
  "maxProperties",
];
/** These say nothing that `type` or `contentEncoding` does not. */
const REDUNDANT_FORMATS = new Set(["int32", "float", "double", "string", "binary", "byte", "base64"]);

/** Validators compile a pattern with the `u` flag, and throw if that fails. */
export function isUnicodePattern(pattern: string): boolean {
  try {
    return Boolean(new RegExp(pattern, "u"));
  } catch {
    return false;
  }
}

export function addNote(schema: SchemaObject, note: string): void {
  if (schema.description?.endsWith(note)) return;
  schema.description = schema.description ? `${schema.description} ${note}` : note;
}

export function reword(prose: string, wording: Wording, briefChars: number): string {
  if (wording === "verbatim") return prose;
  return wording === "whole" ? plainText(prose) : firstSentence(prose, briefChars);
}

export const isUnabridged = (wording: Wording): boolean => wording === "verbatim" || wording === "whole";

const isShort = (sample: unknown): boolean => JSON.stringify(sample).length <= LONGEST_SAMPLE;

/** What is listed of a flattened schema, apart from its subschemas and its `enum`. */
export function listedKeywords(schema: SchemaObject, wording: Wording): SchemaObject {
  const listed: SchemaObject = {};
  const types = typesOf(schema);
  if (types) listed.type = schema.type;
  // The Worker takes a 64-bit integer's digits as a string, since a JSON number would be rounded.
  if (types?.includes("integer") && !types.includes("string") && /^u?int64$/.test(schema.format ?? "")) {
    listed.type = [...types, "string"];
  }
  for (const keyword of COPIED) if (schema[keyword] !== undefined) listed[keyword] = schema[keyword];
  if (wording === "bare") return listed;

  const prose = schema.description ?? (typeof schema.title === "string" ? schema.title : "");
  const description = reword(prose, wording, BRIEF_DESCRIPTION);
  if (description) listed.description = description;
  if (schema.choicesNote) addNote(listed, schema.choicesNote);
  if (schema.format !== undefined && !REDUNDANT_FORMATS.has(schema.format)) listed.format = schema.format;
  for (const keyword of LEAST_COUNTS) if (schema[keyword]) listed[keyword] = schema[keyword];
  for (const keyword of LIMITS) {
    const limit = schema[keyword];
    if (typeof limit === "number" && limit !== INT32 - 1 && limit !== -INT32) listed[keyword] = limit;
  }
  if (schema.pattern !== undefined) {
    if (isUnicodePattern(schema.pattern)) listed.pattern = schema.pattern;
    else addNote(listed, `Pattern: ${schema.pattern}`);
  }
  if (schema.default !== undefined && isShort(schema.default)) listed.default = schema.default;
  const isShownOtherwise = schema.enum ?? schema.properties ?? (wording === "brief" && description);
  const examples = Array.isArray(schema.examples) && !isShownOtherwise ? schema.examples.filter(isShort) : [];
  if (examples.length > 0) listed.examples = examples.slice(0, wording === "brief" ? 1 : 3);
  return listed;
}
