import { isLoopback } from "../../formats/http/hosts.ts";
import { isObject, objectIn, own } from "../../formats/json/objects.ts";
import type { Serialization, Style } from "../../catalog/request.ts";
import { type Fields, flagIn, textIn, textsIn } from "./fields.ts";
import { encodingOf } from "../../formats/http/media-type.ts";
import { chooseServer } from "./server.ts";

/** What Swagger 2.0 says differently, put as OpenAPI 3 would. */

const DELIMITED: Record<string, Style> = {
  ssv: "spaceDelimited",
  tsv: "tabDelimited",
  pipes: "pipeDelimited",
};

const SCHEMA_KEYWORDS = new Set(
  "type format items default enum pattern multipleOf minimum maximum exclusiveMinimum exclusiveMaximum minLength maxLength minItems maxItems uniqueItems x-nullable".split(
    " ",
  ),
);

export function swaggerServerUrl(root: Fields, operation: Fields): string | undefined {
  const host = textIn(root.host)
    ?.replace(/^\w+:\/\//, "")
    .replace(/\/$/, "");
  const basePath = textIn(root.basePath)?.replace(/^\/?/, "/") ?? "";
  if (host === undefined) return basePath === "" ? undefined : chooseServer([basePath]);
  const schemes = textsIn(operation.schemes ?? root.schemes).map((scheme) => scheme.toLowerCase());
  const isLocal = isLoopback(URL.parse(`http://${host}`)?.hostname ?? "");
  const isPlain = !schemes.includes("https") && (schemes.includes("http") || isLocal);
  const url = `${isPlain ? "http" : "https"}://${host}${basePath}`;
  return url.includes("{") ? undefined : chooseServer([url]);
}

/** The schema that a parameter spells out among its own fields. */
export function inlineSchema(parameter: Fields): Fields {
  const schema = Object.fromEntries(Object.entries(parameter).filter(([key]) => SCHEMA_KEYWORDS.has(key)));
  if (schema.type === "file") return { type: "string", format: "binary" };
  return isObject(schema.items) && schema.items.type === "file"
    ? { ...schema, items: inlineSchema(schema.items) }
    : schema;
}

export function collectionStyle(parameter: Fields, plain: Style): Serialization {
  const format = parameter.type === "array" ? (textIn(parameter.collectionFormat) ?? "csv") : "multi";
  const items = objectIn(parameter.items);
  return {
    style: own(DELIMITED, format) ?? plain,
    explode: format === "multi" && plain === "form",
    ...(items.type === "array" && { innerLists: collectionStyle(items, "simple") }),
  };
}

export const isBodyParameter = (parameter: Fields): boolean =>
  parameter.in === "body" || parameter.in === "formdata";

/** The Request Body Object that `body` or `formData` parameters amount to. */
export function swaggerRequestBody(parameters: Fields[], consumes: string[]): Fields | undefined {
  const body = parameters.find((parameter) => parameter.in === "body");
  if (body) {
    const mediaTypes = consumes.length > 0 ? consumes : ["*/*"];
    const content = Object.fromEntries(mediaTypes.map((type) => [type, { schema: body.schema }]));
    return { description: body.description, required: body.required, content };
  }

  const fields = parameters.filter((parameter) => parameter.in === "formdata");
  if (fields.length === 0) return undefined;
  const required = fields.filter((field) => flagIn(field.required)).map((field) => String(field.name));
  const properties = Object.fromEntries(
    fields.map((field) => [
      field.name,
      { ...inlineSchema(field), ...(field.description ? { description: field.description } : {}) },
    ]),
  );
  const lists = fields.filter((field) => field.type === "array");
  const encoding = Object.fromEntries(lists.map((field) => [field.name, collectionStyle(field, "form")]));

  const hasFile = fields.some(
    (field) => field.type === "file" || (isObject(field.items) && field.items.type === "file"),
  );
  const offered = consumes.map(encodingOf);
  const isMultipart = hasFile || (offered.includes("multipart") && !offered.includes("form"));
  const mediaType = isMultipart ? "multipart/form-data" : "application/x-www-form-urlencoded";
  return {
    required: required.length > 0,
    content: { [mediaType]: { schema: { type: "object", properties, required }, encoding } },
  };
}
