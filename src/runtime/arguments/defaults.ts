import type { Tool } from "../../catalog/tool.ts";
import type { Schema } from "../../formats/json-schema/schema.ts";
import { TooComplex, type Validator } from "../../formats/json-schema/validator.ts";
import { isRecord } from "../../formats/json/exact.ts";
import { isObject, own } from "../../formats/json/objects.ts";
import type { Input } from "../core/call.ts";
import { allPartsOf, applicableTo, childSchema } from "./applicable.ts";
import { MAX_DEPTH } from "./check.ts";

/** Valid arguments, with the operator's defaults. A vendor's default describes the API, and is never sent. */
export function withDefaults(input: Input, tool: Tool, validator: Validator): Input {
  const filled = tool.hasWrittenSchema ? (withSchemaDefaults(input, tool.input, validator) as Input) : input;
  return (tool.defaults ?? []).reduce((all, { path, value }) => withValueAt(all, path, value), filled);
}

function withValueAt(input: Input, [key = "", ...deeper]: string[], value: unknown): Input {
  const given = own(input, key);
  if (deeper.length === 0) return given === undefined ? { ...input, [key]: value } : input;
  return { ...input, [key]: withValueAt(isObject(given) ? given : {}, deeper, value) };
}

function withSchemaDefaults(value: unknown, schema: Schema, validator: Validator, depth = 0): unknown {
  // A schema that refers to itself, with `default: {}`, would be filled in without end.
  if (depth > 2 * MAX_DEPTH) throw new TooComplex();
  if (typeof schema === "boolean" || !(isRecord(value) || Array.isArray(value))) return value;
  const applicable = applicableTo(value, schema, validator);
  const fill = (child: unknown, key: string | number) =>
    withSchemaDefaults(child, childSchema(applicable, key), validator, depth + 1);
  if (Array.isArray(value)) return value.map(fill);

  const defaults = allPartsOf(applicable).flatMap((part) => Object.entries(part.sentDefaults ?? {}));
  const members = [...Object.entries(value), ...defaults.filter(([key]) => !Object.hasOwn(value, key))];
  return Object.fromEntries(members.map(([key, child]) => [key, fill(child, key)]));
}
