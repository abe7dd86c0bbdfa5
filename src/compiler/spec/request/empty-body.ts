import { flattener } from "../../../formats/json-schema/flatten.ts";
import { type Definitions, type SchemaObject, typesOf } from "../../../formats/json-schema/schema.ts";
import type { Operation } from "../../openapi/api.ts";
import { objectFields } from "../../schema/fields.ts";

/** `/orders/{id}`, `/orders/{id}/cancel` or `/{name}:cancel`. */
const ONE_RESOURCE = /\}(?:[/:][^/{}]*)?\/?$/;

const allowsEmpty = ({ required = [], minProperties }: SchemaObject): boolean =>
  required.length === 0 && !minProperties;

/**
 * Whether `{}` goes in place of an optional body that the caller left out. Gitea, for one, refuses a request with
 * none. But to a PUT `{}` means "replace with nothing", and to a bulk action it may mean "no filter".
 */
export function takesEmptyObject(
  { method, path, hints, body }: Operation,
  definitions: Definitions,
): boolean {
  if (body?.encoding !== "json" || body.required || (method !== "POST" && method !== "PATCH")) return false;
  const fields = objectFields(body.schema, definitions);
  const flatten = flattener(definitions);
  const whole = flatten(body.schema);
  if (!fields || !allowsEmpty(whole) || whole.anyOf?.map(flatten).some(allowsEmpty) === false) return false;
  if (method === "PATCH" || hints.readOnlyHint || !hints.destructiveHint) return true;
  const isScalar = (schema: SchemaObject) =>
    typesOf(schema)?.every((type) => type !== "array" && type !== "object");
  return ONE_RESOURCE.test(path) && Object.values(fields.properties).map(flatten).every(isScalar);
}
