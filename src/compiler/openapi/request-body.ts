import type { BodyFormat } from "../../catalog/request.ts";
import type { Schema, SchemaObject } from "../../catalog/schema.ts";
import type { OperationBody } from "./api.ts";
import { type Context, withDescription } from "./context.ts";
import { readEncodings } from "./encoding.ts";
import { type Fields, flagIn, objectIn, textIn } from "./fields.ts";
import { encodingOf, essenceOf, isFileType, isMediaType, isRange } from "./media-type.ts";
import { isBase64Text, isBinary, isStructured } from "./shape.ts";
import { xmlOutline } from "./xml.ts";

const PREFERENCE: BodyFormat["encoding"][] = ["json", "form", "multipart", "jsonLines", "text", "bytes"];

type Offer = Omit<OperationBody, "required">;

export function readRequestBody(body: Fields, context: Context): OperationBody | undefined {
  const content = Object.entries(objectIn(body.content)).map(([type, media]) => ({
    type: type.trim(),
    media,
  }));
  const [first, ...others] = content.sort((a, b) => rankOf(a.type) - rankOf(b.type));
  if (!first) return undefined;

  let offer = readMediaType(first.type, first.media, context);
  // A form cannot carry a file.
  const multipart = offer.encoding === "form" && others.find(({ type }) => encodingOf(type) === "multipart");
  if (multipart) {
    const alternative = readMediaType(multipart.type, multipart.media, context);
    if (Object.values(alternative.fields ?? {}).some((field) => field.binary)) offer = alternative;
  }

  const description = textIn(body.description);
  const inner = typeof offer.schema === "object" ? offer.schema.description : undefined;
  const schema = description ? withDescription(offer.schema, description, inner) : offer.schema;
  return { ...offer, schema, required: flagIn(body.required) === true };
}

function rankOf(type: string): number {
  const essence = essenceOf(type);
  if (essence === "application/json") return -2;
  // A merge patch has the shape of the resource, which is easier to write than a list of patch operations.
  if (essence === "application/merge-patch+json") return -1;
  if (!isMediaType(type)) return PREFERENCE.length + 1;
  const rank = PREFERENCE.indexOf(encodingOf(type));
  const isUnusual = isRange(type) || (encodingOf(type) === "multipart" && essence !== "multipart/form-data");
  return isUnusual ? rank + 0.5 : rank;
}

function readMediaType(declared: string, written: unknown, context: Context): Offer {
  const media = context.references.follow(written);
  const schema = context.schemas.normalise(
    media.schema ?? (media.itemSchema === undefined ? {} : { type: "array", items: media.itemSchema }),
  );
  const shape = context.flatten(schema);
  const mediaType = concreteType(declared, shape, media);
  const encoding = encodingOf(mediaType);

  switch (encoding) {
    case "json":
      // "Binary" JSON is a file of JSON, whose shape the document does not give.
      return {
        mediaType,
        encoding,
        schema: isBinary(shape) ? withDescription({}, shape.description) : schema,
      };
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
      return isTextAfterAll(mediaType, shape) ? asText(mediaType, shape) : asBytes(mediaType, shape);
  }
}

function readForm(
  encoding: "form" | "multipart",
  schema: Schema,
  media: Fields,
  context: Context,
): Pick<Offer, "schema" | "fields"> {
  const shape = context.flatten(schema);
  const hasFields = isStructured(shape) && shape.type !== "array";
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

function asText(mediaType: string, shape: SchemaObject, outline?: string): Offer {
  if (shape.type === "string" && !isBinary(shape)) return { mediaType, encoding: "text", schema: shape };
  const note = `The body as ${essenceOf(mediaType)} text${outline ? `, in this outline: ${outline}` : "."}`;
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
  return Object.keys(shape.properties ?? {}).join(", ");
}

/** A plain string under a type that we do not know is text, unless that type is surely a file's. */
function isTextAfterAll(mediaType: string, shape: SchemaObject): boolean {
  return isBase64Text(shape) || (shape.type === "string" && !isBinary(shape) && !isFileType(mediaType));
}

function asBytes(mediaType: string, shape: SchemaObject): Offer {
  const note = `The ${essenceOf(mediaType)} content, in base64.`;
  const schema = withDescription({ type: "string", contentEncoding: "base64" }, note, shape.description);
  return { mediaType, encoding: "bytes", schema };
}
