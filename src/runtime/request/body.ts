import { encodingOf, hasNamedFields, isJsonType } from "../../formats/http/media-type.ts";
import type { BodyFormat, FieldEncoding, RequestPlan } from "../../catalog/request.ts";
import { isRecord } from "../../formats/json/exact.ts";
import { own } from "../../formats/json/objects.ts";
import { ToolError } from "../core/tool-error.ts";
import { uploadOf } from "./file.ts";
import { encodeMultipart, type FormPart } from "./multipart.ts";
import { encodedPairs, formText, refuseReserved } from "./pairs.ts";
import { namedPairs, type Pair, percentEncode, scalarText, verbatim } from "./styles.ts";
import type { TemplateContext } from "./template-context.ts";

export interface EncodedBody {
  contentType: string;
  /** Never a stream: a redirect may need it twice. */
  content: string | Uint8Array | Blob;
}

export function encodeBody(
  { body, reserved }: RequestPlan,
  templates: TemplateContext,
): EncodedBody | undefined {
  const value = body && templates.value(body.value);
  if (value === undefined && body?.orEmptyObject) return { contentType: body.mediaType, content: "{}" };
  if (!body || value === undefined) return undefined;
  const callers = body.value.kind === "object" ? body.value.rest && templates.value(body.value.rest) : value;
  if (isRecord(callers)) refuseReserved(Object.keys(callers), reserved?.body);

  // A field that itself has a reserved name is the operator's own.
  const reservedFor = ([name]: Field) => (reserved?.body?.includes(name) ? undefined : reserved?.body);
  const typed = (content: EncodedBody["content"]) => ({ contentType: body.mediaType, content });
  const asMultipart = (format: BodyFormat) =>
    encodeMultipart(
      format.mediaType,
      fieldsOf(value, format).flatMap((field) => partsOf(...field, reservedFor(field))),
    );
  switch (body.encoding) {
    case "json":
      return body.withFiles && holdsFile(value, body.withFiles)
        ? asMultipart(body.withFiles)
        : typed(JSON.stringify(value));
    case "jsonLines":
      return typed(
        [value]
          .flat()
          .map((item) => `${JSON.stringify(item)}\n`)
          .join(""),
      );
    case "text":
      return typed(scalarText(value));
    case "bytes": {
      const upload = uploadOf("The body", value, body.mediaType, body.accepts);
      // Many frameworks would read such a body's fields as parameters, pinned ones included.
      if (reserved && hasNamedFields(encodingOf(upload.contentType)))
        throw new ToolError("invalid", `The body cannot be sent as ${upload.contentType} through this tool.`);
      return upload;
    }
    case "form":
      if (typeof value === "string" && !reserved?.body) return typed(value);
      return typed(
        formText(fieldsOf(value, body).flatMap((field) => formPairs(...field, reservedFor(field)))),
      );
    case "multipart":
      return asMultipart(body);
  }
}

export function holdsFile(
  value: unknown,
  { fields = {}, alsoInJson }: NonNullable<BodyFormat["withFiles"]>,
): boolean {
  return (
    isRecord(value) &&
    Object.entries(fields).some(
      ([name, { binary }]) =>
        binary &&
        itemsOf(own(value, name) ?? null).some((item) => isRecord(item) || !alsoInJson.includes(name)),
    )
  );
}

type Field = [name: string, value: unknown, encoding: FieldEncoding];

function fieldsOf(value: unknown, { fields, otherFields = {} }: BodyFormat): Field[] {
  if (!isRecord(value))
    throw new ToolError("invalid", "The body is sent as a form, so it must be an object.");
  return Object.entries(value).map(([name, field]) => [name, field, own(fields, name) ?? otherFields]);
}

const itemsOf = (value: unknown): unknown[] => [value].flat().filter((item) => item !== null);

function formPairs(name: string, value: unknown, encoding: FieldEncoding, reserved?: string[]): Pair[] {
  const { style, explode = style === "form", contentType } = encoding;
  if (style) return encodedPairs(name, value, { ...encoding, style, explode }, reserved);
  if (isJsonType(contentType)) return [[name, percentEncode(JSON.stringify(value))]];
  return itemsOf(value).map((item) => [name, percentEncode(scalarText(item))]);
}

function partsOf(name: string, value: unknown, encoding: FieldEncoding, reserved?: string[]): FormPart[] {
  const { style, explode = style === "form", contentType, binary } = encoding;
  if (binary) {
    return itemsOf(value).map((item) => {
      const upload = uploadOf(name, item, contentType, encoding.accepts);
      return { ...upload, name, filename: upload.filename ?? name };
    });
  }
  if (style) {
    const pairs = namedPairs(name, value, { ...encoding, style, explode }, verbatim);
    if (isRecord(value))
      refuseReserved(
        pairs.map(([key]) => key).filter((key) => key !== name),
        reserved,
      );
    return pairs.map(([key, content]) => ({ name: key, content }));
  }
  return itemsOf(value).map((item) => {
    const type = contentType ?? (isRecord(item) || Array.isArray(item) ? "application/json" : undefined);
    return { name, contentType: type, content: isJsonType(type) ? JSON.stringify(item) : scalarText(item) };
  });
}
