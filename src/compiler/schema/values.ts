import { isUnsafeInteger } from "../../formats/json/numbers.ts";
import { isObject, type Json, listIn } from "../../formats/json/objects.ts";
import type { SchemaObject, SchemaType } from "../../formats/json-schema/schema.ts";
import type { Raw } from "./raw-schemas.ts";

const TYPES = new Map<string, SchemaType>([
  ...(["null", "boolean", "integer", "number", "string", "array", "object"] as const).map(
    (type) => [type, type] as const,
  ),
  ["bool", "boolean"],
  ["int", "integer"],
  ["long", "integer"],
  ["float", "number"],
  ["double", "number"],
  ["file", "string"],
]);

/** Undefined means any type, which is also how an unknown type name is read. */
function readTypes(written: unknown): SchemaType[] | undefined {
  const types = [written].flat().map((name) => TYPES.get(String(name).toLowerCase()));
  // A bare `type:` in YAML is a blank, but in a list it is the word null.
  if (written === null || types.length === 0) return undefined;
  return types.every((type) => type !== undefined) ? [...new Set(types)] : undefined;
}

function hasType(value: unknown, type: SchemaType): boolean {
  if (type === "null") return value === null;
  if (type === "array") return Array.isArray(value);
  if (type === "object") return isObject(value);
  if (type === "integer") return Number.isInteger(value) || isUnsafeInteger(value);
  return typeof value === type;
}

/**
 * Converts `value` to one of `types` if only its quoting was wrong, as in `"5"` for 5. Otherwise undefined.
 */
function asType(value: unknown, types: SchemaType[] | undefined): Json | undefined {
  const readings = [value];
  if (typeof value === "number" || typeof value === "boolean") readings.push(String(value));
  if (value === "true" || value === "false") readings.push(value === "true");
  if (typeof value === "string" && /^-?\d+(\.\d+)?$/.test(value)) readings.push(Number(value));
  return readings.find((reading) => types?.some((type) => hasType(reading, type)) ?? true) as
    | Json
    | undefined;
}

const distinct = (values: Json[]): Json[] => [
  ...new Map(values.map((value) => [JSON.stringify(value), value])).values(),
];

/** `type`, and the keywords that hold values, made to agree with each other. */
export function typeAndValues(raw: Raw): SchemaObject {
  const schema: SchemaObject = {};
  let types = readTypes(raw.type);
  const choices = (raw.const === undefined ? listIn(raw.enum) : [raw.const]) as Json[];
  if (choices.length > 0 && !hasItemChoices(raw)) {
    if (types && choices.includes(null) && !types.includes("null")) types.push("null");
    if (choices.some((choice) => asType(choice, types) === undefined)) types = undefined;
    const values = distinct(choices.map((choice) => asType(choice, types) ?? choice));
    if (types?.includes("null") && !values.includes(null)) values.push(null);
    if (raw.const !== undefined && values.length === 1) schema.const = values[0];
    else schema.enum = values;
  }

  const fallback = asType(raw.default, types);
  if (fallback !== undefined) schema.default = fallback;
  const examples = [raw.example, ...listIn(raw.examples)]
    .map((example) => asType(example, types))
    .filter((example) => example !== undefined && example !== null)
    .filter((example) => JSON.stringify(example).length <= LONGEST_EXAMPLE);
  if (examples.length > 0) schema.examples = distinct(examples).slice(0, MOST_EXAMPLES);
  return types ? { type: types.length === 1 ? types[0] : types, ...schema } : schema;
}

const LONGEST_EXAMPLE = 200;
const MOST_EXAMPLES = 3;

/** An `enum` of scalars on an array is meant for its items. */
export const hasItemChoices = (raw: Raw): boolean =>
  raw.type === "array" &&
  listIn(raw.enum).some((choice) => choice !== null) &&
  !listIn(raw.enum).some(Array.isArray);
