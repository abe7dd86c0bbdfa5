import { TooComplex } from "../../formats/json-schema/validator.ts";
import type { CallState } from "./call.ts";
import { internalError, ToolError } from "./tool-error.ts";

/** Whatever a stage threw, as the error that the call ends with. */
export function toToolError(
  thrown: unknown,
  { status, effect }: Pick<CallState, "status" | "effect">,
): ToolError {
  const error =
    thrown instanceof ToolError
      ? thrown
      : thrown instanceof TooComplex
        ? new ToolError("invalid", "This is too complex to check. Send less at once.")
        : internalError(thrown);
  return error.endedWith(status, effect);
}
