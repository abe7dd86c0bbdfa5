import { Validator } from "../../formats/json-schema/validator.ts";
import { checkArguments, refuseFaults } from "../arguments/check.ts";
import { withDefaults } from "../arguments/defaults.ts";
import { withoutNullParameters } from "../arguments/nulls.ts";
import { unknownMembers } from "../arguments/unknown-members.ts";
import { vanishingArguments } from "../arguments/vanishing.ts";
import type { Call, Input } from "../core/call.ts";

/** The arguments as they will be used: valid, exact, with nothing that the API would miss, and with defaults. */
export async function validate({ tool, input, server }: Call): Promise<Input> {
  const definitions = await server.definitions();
  const valid = checkArguments(withoutNullParameters(input, tool), tool.input, definitions);
  const validator = new Validator(definitions);
  if (!tool.allowsUnknownMembers) refuseFaults(unknownMembers(valid, tool.input, validator));
  refuseFaults(vanishingArguments(valid, tool));
  return withDefaults(valid, tool, validator);
}
