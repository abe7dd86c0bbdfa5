import type { Schema, SchemaObject } from "../../formats/json-schema/schema.ts";
import type { Validator } from "../../formats/json-schema/validator.ts";
import { unknownWords } from "../../formats/json-schema/wording.ts";
import { isRecord } from "../../formats/json/exact.ts";
import { nameOf, type Path } from "../../formats/json/path.ts";
import { allPartsOf, type Applicable, applicableTo, childSchema, declaredSchema } from "./applicable.ts";

/**
 * A line for each member that an object with named properties does not declare. JSON Schema allows such a
 * member, but an API ignores it: with `filtr` for `filter`, a bulk delete takes everything.
 */
export function* unknownMembers(
  value: unknown,
  schema: Schema,
  validator: Validator,
  path: Path = [],
): Generator<string> {
  if (typeof schema === "boolean" || !(isRecord(value) || Array.isArray(value))) return;
  const applicable = applicableTo(value, schema, validator);
  const parts = allPartsOf(applicable);
  const isClosed = !Array.isArray(value) && namesMembers(applicable) && !parts.some(allowsOthers);
  const children: Iterable<[string | number, unknown]> = Array.isArray(value)
    ? value.entries()
    : Object.entries(value);

  for (const [key, child] of children) {
    if (isClosed && !isKnown(String(key), parts)) {
      const properties = Object.assign({}, ...parts.map((part) => part.properties));
      yield `${nameOf([...path, key])} ${unknownWords(String(key), { properties })}`;
    } else if (typeof child === "object") {
      yield* unknownMembers(child, childSchema(applicable, key), validator, [...path, key]);
    }
  }
}

const namesMembers = ({ parts, unions }: Applicable): boolean =>
  parts.some(({ properties = {} }) => Object.keys(properties).length > 0) ||
  unions.some((branches) => branches.length > 0 && branches.every(namesMembers));

const allowsOthers = (part: SchemaObject): boolean =>
  Boolean(part.additionalProperties ?? part.unevaluatedProperties ?? part.propertyNames);

/** OData's annotations, such as `owner@odata.bind`, belong to the protocol and stand in no schema. */
const isKnown = (name: string, parts: SchemaObject[]): boolean =>
  name.includes("@odata.") ||
  parts.some(
    (part) =>
      declaredSchema(part, name) !== undefined ||
      part.required?.includes(name) ||
      part.readOnlyNames?.includes(name),
  );
