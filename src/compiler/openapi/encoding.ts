import { objectIn, own } from "../../formats/json/objects.ts";
import type { BodyFormat, FieldEncoding } from "../../catalog/request.ts";
import {
  COMPOSITIONS,
  definitionName,
  mapSubschemas,
  type Schema,
  type SchemaObject,
} from "../../formats/json-schema/schema.ts";
import { objectFields } from "../schema/fields.ts";
import { type Context, withDescription } from "./context.ts";
import { type Fields, textIn } from "./fields.ts";
import { encodingOf, isMediaType, isRange } from "../../formats/http/media-type.ts";
import { fileSchema } from "./file.ts";
import { readStyle } from "./parameter.ts";
import { hasType, isBase64Text, isBinary, isObjectShape, isStructured } from "./shape.ts";

type FormKind = "form" | "multipart";

/** How many shared schemas are searched for one body's file fields. */
const MAX_PARTS = 500;

/** How each field of a form or multipart body is sent, and the body's schema with its files as arguments. */
export function readEncodings(
  kind: FormKind,
  body: Schema,
  encodings: Fields,
  context: Context,
): { schema: Schema } & Pick<BodyFormat, "fields" | "otherFields"> {
  const others = context.flatten(context.flatten(body).additionalProperties ?? true);
  const otherFields =
    kind === "multipart" && itemsOf(others, context).some(isBinary)
      ? readEncoding(kind, {}, others, context)
      : undefined;
  const fields = new Map<string, FieldEncoding>();
  const files = new Map<string, Schema>();
  // Use each field's merged schema, since one `allOf` part alone may give it no type.
  for (const [name, schema] of Object.entries(objectFields(body, context.definitions)?.properties ?? {})) {
    const shape = context.flatten(schema);
    const field = readEncoding(kind, objectIn(own(encodings, name)), shape, context);
    if (field ?? otherFields) fields.set(name, field ?? {});
    if (field?.binary) files.set(name, asFiles(shape, context));
  }
  return {
    schema: files.size > 0 ? replaceFields(body, files, context) : body,
    ...(fields.size > 0 && { fields: Object.fromEntries(fields) }),
    ...(otherFields && { otherFields }),
  };
}

function readEncoding(
  kind: FormKind,
  encoding: Fields,
  shape: SchemaObject,
  context: Context,
): FieldEncoding | undefined {
  const items = itemsOf(shape, context);
  // A field has one encoding, so if any alternative is a file, it is sent as a file.
  const item = items.find(isBinary) ?? (items.length === 1 ? items[0] : undefined) ?? shape;
  const declared = (textIn(encoding.contentType) ?? textIn(item.contentMediaType))
    ?.split(",")
    .map((type) => type.trim());
  const contentType = declared?.find((type) => isMediaType(type) && !isRange(type));
  if (kind === "multipart" && isFile(item, declared?.[0], context)) {
    const accepts = declared?.filter(isMediaType) ?? [];
    const hasChoice = accepts.length > 1 || accepts.some(isRange);
    return {
      binary: true,
      contentType: contentType ?? "application/octet-stream",
      ...(hasChoice && { accepts }),
    };
  }

  // OpenAPI 3.0 has styles for forms only.
  const hasStyle = (encoding.style ?? encoding.explode ?? encoding.allowReserved) !== undefined;
  if (hasStyle && (kind === "form" || context.version !== "3.0"))
    return readStyle(encoding, "query", context);

  // Without a style, a field is written as its content type, which for an object is JSON.
  const type = contentType ?? (isObjectShape(item) ? "application/json" : undefined);
  // A string with a JSON `contentMediaType` must not be encoded a second time.
  if (
    type === undefined ||
    (encoding.contentType === undefined && !isStructured(item) && encodingOf(type) === "json")
  )
    return undefined;
  if (kind === "multipart") return { contentType: type };
  return encodingOf(type) === "json" ? { style: "json", explode: false } : undefined;
}

function alternativesOf(shape: SchemaObject, context: Context): SchemaObject[] {
  if (shape.type !== undefined || shape.anyOf === undefined) return [shape];
  return shape.anyOf.map(context.flatten).filter((branch) => branch.type !== "null");
}

/** What each part of a field may be: a list is sent item by item. */
const itemsOf = (shape: SchemaObject, context: Context): SchemaObject[] =>
  alternativesOf(shape, context).map((each) =>
    hasType(each, "array") ? context.flatten(each.items ?? true) : each,
  );

function isFile(item: SchemaObject, declaredType: string | undefined, context: Context): boolean {
  if (isBinary(item)) return true;
  if (isStructured(item) || isBase64Text(item)) return false;
  if (declaredType !== undefined) return encodingOf(declaredType) === "bytes";
  // Since OpenAPI 3.1, raw bytes are a schema with no type.
  return context.version > "3.0" && (item.type ?? item.enum ?? item.const) === undefined;
}

function asFiles(shape: SchemaObject, context: Context): Schema {
  const file = fileSchema(true);
  const alternatives = alternativesOf(shape, context);
  const list = alternatives.find((each) => hasType(each, "array"));
  if (!list) return withDescription(file, shape.description, "A file: its filename, and its text or base64.");
  const files = { ...list, items: file };
  const schema = alternatives.length === 1 ? files : { anyOf: [file, files] };
  return withDescription(schema, shape.description, "Files: for each, its filename, and its text or base64.");
}

/** Replaces top-level fields in every part of `body` that has them. */
function replaceFields(body: Schema, replacements: Map<string, Schema>, context: Context): Schema {
  const visited = new Set<string>();
  let replacedCount = 0;

  function visit(schema: Schema): Schema {
    if (typeof schema === "boolean") return schema;
    const mapped = mapSubschemas(schema, (subschema, [keyword, key]) => {
      if (COMPOSITIONS.has(keyword)) return visit(subschema);
      const replacement = keyword === "properties" && subschema !== false && replacements.get(String(key));
      if (replacement) replacedCount++;
      return replacement || subschema;
    });
    const { $ref, ...beside } = mapped;
    if ($ref === undefined || visited.has($ref) || visited.size > MAX_PARTS) return mapped;
    visited.add($ref);
    // A shared definition stays as it is for its other users, so one that changes is copied in.
    const countBefore = replacedCount;
    const target = visit(context.definitions(definitionName($ref)) ?? true);
    if (replacedCount === countBefore || typeof target === "boolean") return mapped;
    const onlyDescribes = Object.keys(beside).every((keyword) => keyword === "description");
    return onlyDescribes ? { ...target, ...beside } : { ...beside, allOf: [target, ...(beside.allOf ?? [])] };
  }

  return visit(body);
}
