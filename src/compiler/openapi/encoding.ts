import { own } from "../../catalog/json.ts";
import type { FieldEncoding } from "../../catalog/request.ts";
import { definitionName, mapSubschemas, type Schema, type SchemaObject } from "../../catalog/schema.ts";
import { type Context, withDescription } from "./context.ts";
import { type Fields, objectIn, textIn } from "./fields.ts";
import { encodingOf, isMediaType, isRange } from "./media-type.ts";
import { readStyle } from "./parameter.ts";
import { hasType, isBase64Text, isBinary, isObjectShape, isStructured } from "./shape.ts";

type FormKind = "form" | "multipart";

const COMPOSITIONS = new Set(["allOf", "anyOf", "oneOf"]);
/** Of the shared schemas that one body is composed of. */
const MAX_PARTS = 500;

/** How each field of a form or multipart body is sent, and the body's schema with its files as base64. */
export function readEncodings(
  kind: FormKind,
  body: Schema,
  encodings: Fields,
  context: Context,
): { schema: Schema; fields?: Record<string, FieldEncoding> } {
  const fields = new Map<string, FieldEncoding>();
  const visited = new Set<string>();
  let fileCount = 0;

  function visitField(name: string, schema: Schema): Schema {
    const shape = context.flatten(schema);
    const item = hasType(shape, "array") ? context.flatten(shape.items ?? true) : shape;
    const field = readEncoding(kind, objectIn(own(encodings, name)), shape, item, context);
    if (field && !fields.get(name)?.binary) fields.set(name, field);
    if (!field?.binary) return schema;
    fileCount++;
    return item === shape ? asFile(shape) : { ...shape, items: asFile(item) };
  }

  function visit(schema: Schema): Schema {
    if (typeof schema === "boolean") return schema;
    const mapped = mapSubschemas(schema, (subschema, [keyword, key]) => {
      if (keyword === "properties") return visitField(String(key), subschema);
      return COMPOSITIONS.has(keyword) ? visit(subschema) : subschema;
    });
    const { $ref, ...beside } = mapped;
    if ($ref === undefined || visited.has($ref) || visited.size > MAX_PARTS) return mapped;
    visited.add($ref);
    // A shared definition stays as it is for its other users, so one with files is copied in.
    const filesBefore = fileCount;
    const target = visit(context.schemas.definitions.get(definitionName($ref)) ?? true);
    if (fileCount === filesBefore || typeof target === "boolean") return mapped;
    const onlyDescribes = Object.keys(beside).every((keyword) => keyword === "description");
    return onlyDescribes ? { ...target, ...beside } : { ...beside, allOf: [target, ...(beside.allOf ?? [])] };
  }

  const schema = visit(body);
  return { schema, ...(fields.size > 0 && { fields: Object.fromEntries(fields) }) };
}

/** `item` is the field's own shape or, for a list, that of its items. */
function readEncoding(
  kind: FormKind,
  encoding: Fields,
  shape: SchemaObject,
  item: SchemaObject,
  context: Context,
): FieldEncoding | undefined {
  const declared = (textIn(encoding.contentType) ?? textIn(item.contentMediaType))
    ?.split(",")
    .map((type) => type.trim());
  const contentType = declared?.find((type) => isMediaType(type) && !isRange(type));
  if (kind === "multipart" && isFile(item, declared?.[0], context)) {
    return { binary: true, contentType: contentType ?? "application/octet-stream" };
  }

  // OpenAPI 3.0 has styles for forms only.
  const hasStyle = (encoding.style ?? encoding.explode ?? encoding.allowReserved) !== undefined;
  if (hasStyle && (kind === "form" || context.version !== "3.0"))
    return readStyle(encoding, "query", context);

  // Without a style, a field is written as its content type, which for an object is JSON.
  const type = contentType ?? (isObjectShape(item) ? "application/json" : undefined);
  if (type === undefined) return undefined;
  if (kind === "multipart") return { contentType: type };
  if (encodingOf(type) !== "json" || (hasType(shape, "string") && encoding.contentType === undefined))
    return undefined;
  return { style: "json", explode: false };
}

function isFile(item: SchemaObject, declaredType: string | undefined, context: Context): boolean {
  if (isBinary(item)) return true;
  if (isStructured(item) || isBase64Text(item)) return false;
  if (declaredType !== undefined) return encodingOf(declaredType) === "bytes";
  // Since OpenAPI 3.1, raw bytes are a schema with no type.
  return context.version > "3.0" && (item.type ?? item.enum ?? item.const) === undefined;
}

function asFile(shape: SchemaObject): Schema {
  return withDescription(
    { type: "string", contentEncoding: "base64" },
    shape.description,
    "The file's content, in base64.",
  );
}
