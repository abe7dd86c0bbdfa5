import { isObject, own } from "../../catalog/json.ts";
import { checkArguments } from "../arguments/check.ts";
import { withoutNullParameters } from "../arguments/nulls.ts";
import type { Call, Input } from "./call.ts";

/** The arguments as they will be used: valid, exact, and with the operator's defaults. */
export async function validate({ tool, input, store }: Call): Promise<Input> {
  const valid = checkArguments(withoutNullParameters(input, tool), tool.input, await store.definitions());
  return (tool.defaults ?? []).reduce((filled, { path, value }) => withDefault(filled, path, value), valid);
}

function withDefault(input: Input, [key = "", ...deeper]: string[], value: unknown): Input {
  const given = own(input, key);
  if (deeper.length === 0) return given === undefined ? { ...input, [key]: value } : input;
  return { ...input, [key]: withDefault(isObject(given) ? given : {}, deeper, value) };
}
