import { isJsonType } from "../../formats/http/media-type.ts";
import type { BodyFormat, FieldEncoding, Serialization } from "../../catalog/request.ts";
import type { Tool } from "../../catalog/tool.ts";
import { referencesIn, type Value } from "../../catalog/value.ts";
import type { Schema } from "../../formats/json-schema/schema.ts";
import { isRecord } from "../../formats/json/exact.ts";
import { own } from "../../formats/json/objects.ts";
import { nameOf, type Path } from "../../formats/json/path.ts";
import { valueAt } from "../../formats/json/value-at.ts";
import type { Input } from "../core/call.ts";
import { memoized } from "../platform/memoized.ts";
import { holdsFile } from "../request/body.ts";

/**
 * A line for each argument that the request could not carry. A query, header or form has no way to write
 * `[]`, `{}` or `null`, and without its `ids`, `DELETE /items` deletes them all.
 */
export function* vanishingArguments(input: Input, tool: Tool) {
  for (const { path, parameter } of watchedParameters(tool))
    yield* lostIn(valueAt(input, path), path, parameter);
  const body = tool.request?.body;
  if (body?.encoding === "form" || body?.encoding === "multipart") yield* lostInForm(input, body);
  if (body?.withFiles && holdsFile(fieldsGiven(input, body.value), body.withFiles))
    yield* lostInForm(input, { ...body.withFiles, value: body.value });
}

const watchedParameters = memoized(({ request, annotations, input: schema }: Tool) => {
  const { query = [], headers = [], cookies = [] } = request ?? {};
  return [...query, ...headers, ...cookies].flatMap((parameter) =>
    inputPathsIn(parameter.value)
      // Leaving out a read's optional filter harms nothing, and models often send [] to mean that.
      .filter((path) => !annotations.readOnlyHint || isRequired(schema, path))
      .map((path) => ({ path, parameter })),
  );
});

/** The body's fields that come from arguments. */
function fieldsGiven(input: Input, value: Value | undefined): unknown {
  if (value?.kind === "input") return valueAt(input, value.path);
  if (value?.kind !== "object") return undefined;
  const fields = value.fields.map(([name, field]) => [name, fieldsGiven(input, field)]);
  return Object.assign({}, fieldsGiven(input, value.rest), Object.fromEntries(fields));
}

function* lostInForm(input: Input, body: BodyFormat & { value: Value }): Generator<string> {
  const howSent = (name: string): Partial<Serialization> => {
    const encoding: FieldEncoding = own(body.fields, name) ?? body.otherFields ?? {};
    if (encoding.style) return { explode: encoding.style === "form", ...encoding };
    const isJson = body.encoding === "form" && isJsonType(encoding.contentType);
    return isJson ? { style: "json" } : { explode: true, keepsName: true };
  };
  const [fields, rest] =
    body.value.kind === "object" ? [body.value.fields, body.value.rest] : [[], body.value];
  for (const [name, value] of fields)
    for (const path of inputPathsIn(value)) yield* lostIn(valueAt(input, path), path, howSent(name));
  for (const path of rest ? inputPathsIn(rest) : []) {
    const given = valueAt(input, path);
    for (const [name, value] of isRecord(given) ? Object.entries(given) : [])
      yield* lostIn(value, [...path, name], howSent(name));
  }
}

function* lostIn(value: unknown, path: Path, how: Partial<Serialization>): Generator<string> {
  const isObject = isRecord(value);
  if (how.style === "json" || (isObject && how.keepsName && how.explode)) return;
  const children = Array.isArray(value) ? [...value.entries()] : isObject ? Object.entries(value) : undefined;
  if (value === null || children?.length === 0) {
    const what = value === null ? "null" : isObject ? "an empty object" : "an empty list";
    yield `${nameOf(path)} is ${what}, which this request cannot carry: the API would act as if it had not been given. Give it a value, or leave it out only if that is what you mean.`;
  }
  for (const [key, child] of children ?? []) {
    // Whatever a style does not take apart goes as JSON, and loses nothing.
    const isTakenApart = how.style === "deepObject" || (isObject && how.explode && Array.isArray(child));
    if (child === null || isTakenApart) yield* lostIn(child, [...path, key], how);
  }
}

const inputPathsIn = (value: Value): string[][] =>
  referencesIn(value).flatMap((reference) => (reference.kind === "input" ? [reference.path] : []));

function isRequired(schema: Schema | undefined, [key = "", ...deeper]: string[]): boolean {
  if (typeof schema !== "object") return false;
  if (deeper.length === 0) return schema.required?.includes(key) ?? false;
  return isRequired(own(schema.properties, key), deeper);
}
