import { explain } from "../../formats/json-schema/explain.ts";
import type { SchemaObject } from "../../formats/json-schema/schema.ts";
import { Validator } from "../../formats/json-schema/validator.ts";
import { approximated } from "../../formats/json/exact.ts";
import { ToolError } from "../core/tool-error.ts";

/** The first way in which `value` does not fit, in words that quote none of it. */
export const faultAgainst = (value: unknown, schema: SchemaObject): string | undefined =>
  explain(approximated(value), schema, new Validator(() => undefined), false)[0];

export function checkOutputSchema(value: unknown, schema: SchemaObject): void {
  const fault = faultAgainst(value, schema)?.replace(/^the arguments/, "the result");
  if (fault === undefined) return;
  throw new ToolError(
    "bad_response",
    `The API's response does not match this tool's output schema: ${fault}`,
  );
}
