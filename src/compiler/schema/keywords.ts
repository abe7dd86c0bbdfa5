import { isUnsafeInteger } from "../../formats/json/numbers.ts";
import { isTextContent } from "../../formats/http/media-type.ts";
import { addNote } from "../../discovery/listing/keywords.ts";
import { typesOf, type SchemaObject } from "../../formats/json-schema/schema.ts";
import { typeAndValues } from "./values.ts";
import { isTrue, type Raw } from "./raw-schemas.ts";

const TEXTS = ["title", "description", "format", "contentEncoding", "contentMediaType"];
const COUNTS = ["Length", "Items", "Properties", "Contains"].flatMap((what) => [`min${what}`, `max${what}`]);
const BOUNDS = [
  ["minimum", "exclusiveMinimum"],
  ["maximum", "exclusiveMaximum"],
] as const;

function readNumber(written: unknown): number | undefined {
  const value = typeof written === "string" && written.trim() !== "" ? Number(written) : written;
  return typeof value === "number" && Number.isFinite(value) ? value : undefined;
}

/** The keywords that hold no subschema. Only known ones are read, and each only if it makes sense. */
export function plainKeywords(raw: Raw): SchemaObject {
  const schema = typeAndValues(raw);
  for (const keyword of TEXTS) {
    const text = raw[keyword];
    if (typeof text === "string" && text.trim() !== "") schema[keyword] = text;
  }
  for (const keyword of COUNTS) {
    const count = readNumber(raw[keyword]);
    if (count !== undefined && Number.isSafeInteger(count) && count >= 0) schema[keyword] = count;
  }
  for (const flag of ["uniqueItems", "deprecated"]) if (isTrue(raw[flag])) schema[flag] = true;
  if (typeof raw.pattern === "string") {
    // Unwraps `/^a$/`, whose slashes would match nothing. A pattern that needs flags is dropped.
    const [, source = raw.pattern, flags = ""] = /^\/(\^.*|.*\$)\/([a-z]*)$/s.exec(raw.pattern) ?? [];
    if (source !== "" && !/[imsx]/.test(flags)) schema.pattern = source;
  }
  addNumberKeywords(schema, raw);
  markBytes(schema, raw);
  return schema;
}

function addNumberKeywords(schema: SchemaObject, raw: Raw): void {
  const isInteger = typesOf(schema)?.includes("integer") ?? false;
  const choices = schema.enum ?? [schema.const];
  let isLong = raw.type === "long";
  // The validator rounds integers beyond 2^53, so such an `enum` is described instead of enforced.
  if (isInteger && choices.some(isUnsafeInteger)) {
    isLong = true;
    addNote(schema, `One of ${choices.join(", ")}.`);
    delete schema.enum;
    delete schema.const;
  }
  for (const [inclusive, exclusive] of BOUNDS) {
    for (const keyword of [inclusive, exclusive]) {
      const bound = readNumber(raw[keyword]);
      if (bound === undefined) continue;
      // Such a bound would be rounded, and only says how wide the type is.
      if (Math.abs(bound) > Number.MAX_SAFE_INTEGER) isLong = true;
      else schema[isTrue(raw[exclusive]) ? exclusive : keyword] = bound;
    }
  }
  if (isLong && isInteger && schema.format !== "uint64") schema.format = "int64";
  const step = readNumber(raw.multipleOf);
  if (step !== undefined && step > 0) schema.multipleOf = step;
}

function markBytes(schema: SchemaObject, raw: Raw): void {
  // `byte` is also the name of a small integer.
  if (typesOf(schema)?.includes("string") === false) return;
  const { contentMediaType: mediaType, contentEncoding: encoding } = schema;
  const holdsRawBytes = typeof mediaType === "string" && !encoding && !isTextContent(mediaType);
  if (String(raw.type).toLowerCase() === "file" || holdsRawBytes) schema.format = "binary";
  if (schema.format === "binary") {
    // These describe the bytes, and the argument is their base64.
    for (const keyword of ["minLength", "maxLength", "pattern", "examples", "default"])
      delete schema[keyword];
    schema.type ??= "string";
  }
  if (["binary", "byte", "base64"].includes(schema.format ?? "")) schema.contentEncoding = "base64";
}
