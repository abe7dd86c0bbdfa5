import type { Slot } from "../../catalog/paging.ts";
import type { RequestPlan } from "../../catalog/request.ts";
import { Validator } from "../../formats/json-schema/validator.ts";
import { approximated } from "../../formats/json/exact.ts";
import { isJsonNumber } from "../../formats/json/numbers.ts";
import { withValueAt } from "../../formats/json/value-at.ts";
import { sourceOf } from "../../policy/slots.ts";
import type { Call } from "../core/call.ts";
import { type PageRequest, sentIn } from "./request.ts";

/** A query has no types, so its text may stand for a number or a boolean. */
const readingsOf = (value: unknown): unknown[] =>
  typeof value === "string" && (isJsonNumber(value) || /^(?:true|false)$/.test(value))
    ? [value, JSON.parse(value)]
    : [value];

/** Whether the operator's schemas would take these slots' values as arguments. */
export async function fitsSchema(
  { tool, input, server }: Call,
  plan: RequestPlan,
  request: PageRequest,
  slots: Slot[],
): Promise<boolean> {
  if (!tool.hasWrittenSchema) return true;
  const validator = new Validator(await server.definitions());
  return slots.every((slot) => {
    const [source, value] = [sourceOf(plan, slot), sentIn(request, slot)];
    if (!Array.isArray(source) || value === undefined) return true;
    return readingsOf(value).some((each) =>
      validator.accepts(approximated(withValueAt(input, source, each)), tool.input),
    );
  });
}
