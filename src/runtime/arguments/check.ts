import { explain, MAX_FAULTS } from "../../formats/json-schema/explain.ts";
import type { Definitions, SchemaObject } from "../../formats/json-schema/schema.ts";
import { Validator } from "../../formats/json-schema/validator.ts";
import { approximated, isExactNumber } from "../../formats/json/exact.ts";
import type { Input } from "../core/call.ts";
import { ToolError } from "../core/tool-error.ts";
import { interpret } from "./interpret.ts";

export const MAX_DEPTH = 64;

export class InvalidArguments extends ToolError {
  constructor(faults: string[]) {
    super("invalid", `Invalid arguments:\n- ${faults.join("\n- ")}`);
  }
}

/** The arguments, read as `interpret` allows, if they are valid. */
export function checkArguments(
  input: Input,
  schema: SchemaObject,
  definitions: Definitions,
  isLenient = false,
): Input {
  const validator = new Validator(definitions);
  if (!holdsLongNumber(input) && validator.accepts(input, schema)) return input;

  const interpreted = interpret(input, [schema], [], { definitions, isLenient }) as Input;
  const comparable = holdsLongNumber(interpreted) ? approximated(interpreted) : interpreted;
  refuseFaults(explain(comparable, schema, validator));
  return interpreted;
}

export function refuseFaults(faults: Iterable<string>): void {
  const shown: string[] = [];
  for (const fault of faults) if (shown.push(fault) === MAX_FAULTS) break;
  if (shown.length > 0) throw new InvalidArguments(shown);
}

/** Also refuses nesting that is too deep, before anything recurses into it. */
function holdsLongNumber(value: unknown, depth = 0): boolean {
  if (typeof value === "number") return Math.abs(value) > Number.MAX_SAFE_INTEGER;
  if (typeof value !== "object" || value === null) return false;
  if (isExactNumber(value)) return true;
  if (depth > MAX_DEPTH)
    throw new ToolError("invalid", `The arguments are nested more than ${MAX_DEPTH} deep.`);
  let found = false;
  for (const item of Object.values(value)) found = holdsLongNumber(item, depth + 1) || found;
  return found;
}
