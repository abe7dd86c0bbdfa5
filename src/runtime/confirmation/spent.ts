import { CONFIRMATION_ARGUMENT } from "../../catalog/tool.ts";
import { own } from "../../formats/json/objects.ts";
import type { Call } from "../core/call.ts";
import { type ToolError, unconfirmed } from "../core/tool-error.ts";
import { validate } from "../stages/validate.ts";
import { fingerprintOf } from "./binding.ts";
import { type Verdict, verdictOf } from "./state.ts";
import { Token } from "./token.ts";

/**
 * Comes before every check that a deploy or a limit could make a repeated call fail, even for a tool that
 * has lost its guard. Those say that nothing was changed, and the model would make the write again.
 */
export async function refuseSpentToken(call: Call): Promise<void> {
  const { tool, input, user } = call;
  const id = user?.reply?.token ?? input[CONFIRMATION_ARGUMENT];
  if (typeof id !== "string") return;
  const takesToken = tool.confirm || (tool.kind === "script" && tool.mayQueue);
  const isToolsOwnArgument = !takesToken && own(tool.input.properties, CONFIRMATION_ARGUMENT) !== undefined;
  if (isToolsOwnArgument && !user?.reply) return;

  const state = await new Token(call, id).state();
  if (state?.status !== "spent") return;
  const repeated = { ...call, input: await validate(call).catch(() => input) };
  const verdict = verdictOf(state, await fingerprintOf(repeated, ["argument", "question", "approval"]));
  if (verdict.status === "spent") throw alreadyUsed(verdict);
}

type Spent = Extract<Verdict, { status: "spent" }>;

export const alreadyUsed = (verdict: Spent): ToolError =>
  Object.assign(refusalOf(verdict), { detail: "Its confirmation was already used by an earlier call." });

function refusalOf({ isSameCall, outcome }: Spent): ToolError {
  if (!isSameCall) {
    return unconfirmed(
      "This confirmation was already used, so nothing was sent this time.",
      "If you are repeating the call that used it, that call may have happened: check before you ask for it again. A different call needs a confirmation of its own.",
      outcome ? `Of the call that used it: ${outcome}` : "",
    );
  }
  return unconfirmed(
    `This confirmation was already used, and the call was not repeated. ${outcome ?? "The first call has not reported back, so it may have happened."}`,
  );
}
