import type { Tool } from "../../catalog/tool.ts";
import { flattener } from "../../formats/json-schema/flatten.ts";
import type { Definitions } from "../../formats/json-schema/schema.ts";
import { Validator } from "../../formats/json-schema/validator.ts";
import { checkArguments, refuseFaults } from "../arguments/check.ts";
import { cutTexts } from "../arguments/cut-text.ts";
import { withDefaults } from "../arguments/defaults.ts";
import { nestArguments, withFlatNames } from "../arguments/flat.ts";
import { withoutNullParameters } from "../arguments/nulls.ts";
import { unknownMembers } from "../arguments/unknown-members.ts";
import { vanishingArguments } from "../arguments/vanishing.ts";
import type { Call, Input } from "../core/call.ts";
import { ToolError } from "../core/tool-error.ts";

/** The arguments as they will be used: valid, exact, with nothing that the API would miss, and with defaults. */
export async function validate({ tool, input, server, flatArguments }: Call): Promise<Input> {
  const definitions = await server.definitions();
  if (!flatArguments) return validated(input, tool, definitions);

  const flatten = flattener(definitions);
  const nested = nestArguments(input, tool, flatten);
  try {
    return validated(nested, tool, definitions);
  } catch (error) {
    if (error instanceof ToolError) error.message = withFlatNames(error.message, input, tool, flatten);
    throw error;
  }
}

function validated(input: Input, tool: Tool, definitions: Definitions): Input {
  const valid = checkArguments(
    withoutNullParameters(input, tool),
    tool.input,
    definitions,
    tool.operation !== undefined,
  );
  const validator = new Validator(definitions);
  if (!tool.allowsUnknownMembers) refuseFaults(unknownMembers(valid, tool.input, validator));
  refuseFaults(vanishingArguments(valid, tool));
  if (tool.kind === "http" && !tool.annotations.readOnlyHint) refuseFaults(cutTexts(valid));
  return withDefaults(valid, tool, validator);
}
