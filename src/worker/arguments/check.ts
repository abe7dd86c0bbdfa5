import type { Definitions, SchemaObject } from "../../catalog/schema.ts";
import type { Input } from "../call/call.ts";
import { Failure } from "../call/failure.ts";
import { approximated, isExactNumber } from "../json/exact.ts";
import { explain } from "../../catalog/validation/explain.ts";
import { interpret } from "./interpret.ts";
import { Validator } from "../../catalog/validation/validator.ts";

const MAX_DEPTH = 64;

/** The arguments, read as `interpret` allows, if they are valid. */
export function checkArguments(input: Input, schema: SchemaObject, definitions: Definitions): Input {
  const validator = new Validator(definitions);
  if (!holdsLongNumber(input) && validator.accepts(input, schema)) return input;

  const interpreted = interpret(input, [schema], [], definitions) as Input;
  const comparable = holdsLongNumber(interpreted) ? approximated(interpreted) : interpreted;
  const faults = explain(comparable, schema, validator);
  if (faults.length > 0) throw new Failure("invalid", `Invalid arguments:\n- ${faults.join("\n- ")}`);
  return interpreted;
}

/** Also refuses nesting that is too deep, before anything recurses into it. */
function holdsLongNumber(value: unknown, depth = 0): boolean {
  if (typeof value === "number") return Math.abs(value) > Number.MAX_SAFE_INTEGER;
  if (typeof value !== "object" || value === null) return false;
  if (isExactNumber(value)) return true;
  if (depth > MAX_DEPTH)
    throw new Failure("invalid", `The arguments are nested more than ${MAX_DEPTH} deep.`);
  let found = false;
  for (const item of Object.values(value)) found = holdsLongNumber(item, depth + 1) || found;
  return found;
}
