import type { Tool } from "../../catalog/tool.ts";
import type { Schema } from "../../formats/json-schema/schema.ts";
import { TooComplex, type Validator } from "../../formats/json-schema/validator.ts";
import { isRecord } from "../../formats/json/exact.ts";
import { valueAt, withValueAt } from "../../formats/json/value-at.ts";
import type { Input } from "../core/call.ts";
import { allPartsOf, applicableTo, childSchema } from "./applicable.ts";
import { MAX_DEPTH } from "./check.ts";

/** Valid arguments, with the operator's defaults. A vendor's default describes the API, and is never sent. */
export function withDefaults(input: Input, tool: Tool, validator: Validator): Input {
  const filled = tool.hasWrittenSchema ? (withSchemaDefaults(input, tool.input, validator) as Input) : input;
  return (tool.defaults ?? []).reduce(
    (all, { path, value }) =>
      valueAt(all, path) === undefined ? (withValueAt(all, path, value) as Input) : all,
    filled,
  );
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
