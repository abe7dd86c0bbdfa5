import { objectIn } from "../../formats/json/objects.ts";
import type { Schema, SchemaObject } from "../../formats/json-schema/schema.ts";
import type { OperationBody } from "./api.ts";
import { type Context, withDescription } from "./context.ts";
import { readEncodings } from "./encoding.ts";
import { type Fields, textIn } from "./fields.ts";
import {
  asUtf8,
  encodingOf,
  essenceOf,
  isFileType,
  isMediaType,
  isRange,
} from "../../formats/http/media-type.ts";
import { fileSchema } from "./file.ts";
import { isMergePatch, patchOf } from "./merge-patch.ts";
import { isBase64Text, isBinary, isStructured } from "./shape.ts";
import { xmlOutline } from "./xml.ts";

export type Content = Omit<OperationBody, "required">;

/** One entry of a body's `content`: how it is sent, and what the caller gives for it. */
export function readContent(declared: string, written: unknown, context: Context): Content {
  const media = context.references.follow(written);
  const schema = context.schemas.normalise(
    media.schema ?? (media.itemSchema === undefined ? {} : { type: "array", items: media.itemSchema }),
  );
  const shape = context.flatten(schema);
  const concrete = concreteType(declared, shape, media);
  const encoding = encodingOf(concrete);
  const mediaType = encoding === "bytes" ? concrete : asUtf8(concrete);

  switch (encoding) {
    case "json":
      // "Binary" JSON is a file of JSON, whose shape the document does not give.
      if (isBinary(shape)) return { mediaType, encoding, schema: withDescription({}, shape.description) };
      if (!isMergePatch(mediaType)) return { mediaType, encoding, schema };
      return { mediaType, encoding, schema: patchOf(schema, context.schemas.definitions) };
    case "jsonLines":
      if (shape.type === "string") return asText(mediaType, shape);
      return {
        mediaType,
        encoding,
        schema: shape.type === "array" ? schema : { type: "array", items: schema },
      };
    case "form":
    case "multipart":
      return {
        mediaType: encoding === "form" ? mediaType : essenceOf(mediaType),
        encoding,
        ...readForm(encoding, schema, media, context),
      };
    case "text":
      return asText(mediaType, shape, outlineOf(mediaType, shape, media, context));
    case "bytes":
      return isTextAfterAll(mediaType, shape)
        ? asText(mediaType, shape)
        : asBytes(isMediaType(declared) ? declared : mediaType, mediaType, shape);
  }
}

function readForm(
  encoding: "form" | "multipart",
  schema: Schema,
  media: Fields,
  context: Context,
): Pick<Content, "schema" | "fields" | "otherFields"> {
  const shape = context.flatten(schema);
  const hasFields = isStructured(shape) && shape.type !== "array";
  // If the document types a form as a string, the caller may give it already encoded.
  if (encoding === "form" && shape.type === "string")
    return { schema: withDescription({ type: ["object", "string"] }, shape.description) };
  if (!hasFields) return { schema: withDescription({ type: "object" }, shape.description) };
  return readEncodings(encoding, schema, objectIn(media.encoding), context);
}

/** A request names one type, so for a range such as `image/*` the schema has to say which. */
function concreteType(declared: string, shape: SchemaObject, media: Fields): string {
  if (isMediaType(declared) && !isRange(declared)) return declared;
  const named = textIn(shape.contentMediaType);
  if (named && isMediaType(named) && !isRange(named)) return named;
  const range = essenceOf(declared);
  if (range.endsWith("json")) return "application/json";
  if (range.startsWith("text/")) return "text/plain";
  if (range.startsWith("multipart/")) return "multipart/form-data";
  const isFile = isBinary(shape) || isFileType(range) || (media.schema ?? media.itemSchema) === undefined;
  return isFile ? "application/octet-stream" : "application/json";
}

function asText(mediaType: string, shape: SchemaObject, outline?: string): Content {
  if (shape.type === "string" && !isBinary(shape)) return { mediaType, encoding: "text", schema: shape };
  // Outside backticks, an element such as <table> would be taken for HTML and left out of the listing.
  const ending = outline ? `, in this outline: \`${outline}\`` : ".";
  const note = `The body as ${essenceOf(mediaType)} text${ending}`;
  return {
    mediaType,
    encoding: "text",
    schema: withDescription({ type: "string" }, note, shape.description),
  };
}

/** What the model needs to write by hand a structure that is not sent as JSON. */
function outlineOf(
  mediaType: string,
  shape: SchemaObject,
  media: Fields,
  context: Context,
): string | undefined {
  if (essenceOf(mediaType).endsWith("xml")) return xmlOutline(media.schema, context.references);
  return fieldNames(shape);
}

const fieldNames = (shape: SchemaObject): string => Object.keys(shape.properties ?? {}).join(", ");

/** A plain string under a type that we do not know is text, unless that type is surely a file's. */
function isTextAfterAll(mediaType: string, shape: SchemaObject): boolean {
  return isBase64Text(shape) || (shape.type === "string" && !isBinary(shape) && !isFileType(mediaType));
}

function asBytes(declared: string, mediaType: string, shape: SchemaObject): Content {
  const fields = fieldNames(shape);
  const note = `The ${essenceOf(declared)} content, as text or base64.${fields && ` It has the fields ${fields}.`}`;
  const schema = withDescription(fileSchema(false), note, shape.description);
  return { mediaType, encoding: "bytes", schema };
}
