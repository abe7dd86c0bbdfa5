import { isHeaderName, isTransportHeader } from "../../formats/http/headers.ts";
import { listIn, objectIn, own } from "../../formats/json/objects.ts";
import type { Serialization, Style } from "../../catalog/request.ts";
import type { Schema } from "../../formats/json-schema/schema.ts";
import type { OperationParameter, ParameterLocation } from "./api.ts";
import { type Context, UnusableOperation, withDescription } from "./context.ts";
import { type Fields, flagIn, textIn } from "./fields.ts";
import { encodingOf, isMediaType } from "../../formats/http/media-type.ts";
import { collectionStyle, inlineSchema } from "./swagger.ts";

/** The first is the default. */
const STYLES: Record<ParameterLocation, [Style, ...Style[]]> = {
  path: ["simple", "label", "matrix"],
  query: ["form", "spaceDelimited", "pipeDelimited", "tabDelimited", "deepObject"],
  header: ["simple"],
  cookie: ["form", "cookie"],
};

/** OpenAPI ignores the first three. The others concern the connection, so a model has no use for them. */
const IGNORED_HEADERS =
  /^(accept|content-type|authorization|accept-encoding|keep-alive|proxy-authorization|trailer)$/i;

/** The pattern of a google.api.http resource name, such as `shelves/[^/]+/books/[^/]+`. */
const RESOURCE_NAME = /^\^?(?:[\w-]+|\[\^\\?\/\]\+)(?:\\?\/(?:[\w-]+|\[\^\\?\/\]\+|\.[*+]))+\$?$/;

/**
 * The parameters that apply, with `in` in lower case. An operation's parameter replaces the path item's of
 * the same name.
 */
export function declaredParameters(pathItem: Fields, operation: Fields, context: Context): Fields[] {
  const declared = new Map<string, Fields>();
  for (const written of [...listIn(pathItem.parameters), ...listIn(operation.parameters)]) {
    const fields = context.references.follow(written);
    const parameter: Fields = { ...fields, in: textIn(fields.in)?.trim().toLowerCase() };
    const name = parameter.in === "body" ? "" : (textIn(parameter.name) ?? "");
    declared.set(`${parameter.in} ${parameter.in === "header" ? name.toLowerCase() : name}`, parameter);
  }
  return [...declared.values()];
}

/** Undefined for a parameter that is not offered. */
export function readParameter(parameter: Fields, context: Context): OperationParameter | undefined {
  const wholeQuery = parameter.in === "querystring";
  const location = (wholeQuery ? "query" : parameter.in) as ParameterLocation;
  const required = location === "path" || flagIn(parameter.required) === true;
  const name = (location === "header" ? textIn(parameter.name)?.trim() : textIn(parameter.name)) ?? "";
  if (location === "header" && (IGNORED_HEADERS.test(name) || isTransportHeader(name))) return undefined;

  const flaw = flawIn(name, location);
  if (flaw && required && name !== "")
    throw new UnusableOperation(`The required parameter "${name}" ${flaw}.`);
  if (flaw) {
    context.warn(`The parameter "${name}" is left out: it ${flaw}.`);
    return undefined;
  }

  const { schema, ...serialization } = readValue(parameter, location, context);
  const multiSegment =
    flagIn(parameter["x-multi-segment"] ?? parameter["x-ms-skip-url-encoding"]) ??
    RESOURCE_NAME.test(context.flatten(schema).pattern ?? "");
  return {
    name,
    in: location,
    required,
    ...serialization,
    ...(location === "path" && multiSegment && { multiSegment }),
    ...(wholeQuery && { wholeQuery }),
    schema: withDescription(schema, textIn(parameter.description)),
  };
}

/** The one value of a required `Accept` parameter, which picks the API's version. */
export function requiredAccept(declared: Fields[], { references }: Context): string | undefined {
  const parameter = declared.find(
    (each) => each.in === "header" && textIn(each.name)?.toLowerCase() === "accept",
  );
  if (!parameter || !flagIn(parameter.required)) return undefined;
  const schema = references.follow(parameter.schema ?? parameter);
  const choices = listIn(schema.enum);
  const value = textIn(choices.length === 1 ? choices[0] : (schema.const ?? schema.default));
  return value !== undefined && isMediaType(value) ? value : undefined;
}

function flawIn(name: string, location: string): string | undefined {
  if (name === "") return "has no name";
  if (!own(STYLES, location)) return 'has no "in" of path, query, header or cookie';
  if (location === "header" && !isHeaderName(name)) return "is not a legal header name";
  if (location === "cookie" && /[^!-~]|[;=]/.test(name)) return "is not a legal cookie name";
  return undefined;
}

function readValue(
  parameter: Fields,
  location: ParameterLocation,
  context: Context,
): Serialization & { schema: Schema } {
  const [mediaType, media] = Object.entries(objectIn(parameter.content))[0] ?? [];
  if (mediaType === undefined) {
    const schema = context.schemas.normalise(
      withAnnotations(parameter.schema ?? inlineSchema(parameter), parameter),
    );
    if (context.version === "2.0") return { ...collectionStyle(parameter, STYLES[location][0]), schema };
    return { ...readStyle(parameter, location, context), schema };
  }

  const schema = context.schemas.normalise(context.references.follow(media).schema ?? {});
  const encoding = encodingOf(mediaType);
  if (encoding === "json") return { style: "json", explode: false, schema };
  const plain = readStyle({}, location, context);
  if (encoding === "form" && parameter.in === "querystring") return { ...plain, schema };
  const isScalar =
    typeof schema === "object" && /^(string|integer|number|boolean)$/.test(String(schema.type));
  return { ...plain, schema: isScalar ? schema : { type: "string", contentMediaType: mediaType } };
}

/** Of a Parameter Object or an Encoding Object. A style that the location lacks reads as its default. */
export function readStyle(fields: Fields, location: ParameterLocation, context: Context): Serialization {
  const style = STYLES[location].find((known) => known === fields.style) ?? STYLES[location][0];
  const explode =
    style === "deepObject" || (flagIn(fields.explode) ?? (style === "form" || style === "cookie"));
  const allowReserved = flagIn(fields.allowReserved) && (location === "query" || context.version === "3.2");
  return { style, explode, ...(allowReserved && { allowReserved }) };
}

/** Moves the parameter's example and `deprecated` into its schema, where the normaliser checks them. */
function withAnnotations(schema: unknown, parameter: Fields): Fields {
  const example = parameter.example ?? objectIn(Object.values(objectIn(parameter.examples))[0]).value;
  return { example, deprecated: parameter.deprecated, ...objectIn(schema) };
}
