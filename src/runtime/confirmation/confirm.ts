import { CONFIRMATION_ARGUMENT, type Guard } from "../../catalog/tool.ts";
import type { Call } from "../core/call.ts";
import { toToolError } from "../core/to-tool-error.ts";
import { ConfirmationQuestion, notMadeYet, ToolError } from "../core/tool-error.ts";
import type { ToolResult } from "../core/tool-result.ts";
import { limit } from "../stages/limit.ts";
import { nothingDone } from "./batch.ts";
import type { Channel } from "./binding.ts";
import { excerptOf } from "./excerpt.ts";
import { noteGoAhead, remember, type PromptStatus, promptStatusOf } from "./history.ts";
import { propose } from "./propose.ts";
import { alreadyUsed } from "./spent.ts";
import type { Ending } from "./state.ts";
import { Token } from "./token.ts";

const REASONS = {
  invalid:
    "That confirmation has expired, or was not given for exactly this call of the tool as it now is. If it was used over a day ago, that call may have happened.",
  declined:
    "This call was declined. Do not try again unless the user asks. If they never saw the question, or change their mind, give them the link below.",
  unanswered:
    "The question to the user got no answer, and their client may not have shown it. Give them the link below.",
};

/** Runs `act` at once for an unguarded tool, and for a guarded one only in exchange for a good token. */
export async function confirm(call: Call, act: () => Promise<ToolResult>): Promise<ToolResult> {
  if (call.parent) return call.parent.admit(call).then(act);
  const guard = call.tool.confirm;
  if (!guard) return act();

  const reply = guard.by === "caller" ? call.user?.reply : undefined;
  if (reply?.answer === "no") {
    await new Token(call, reply.token).decline();
    await remember(call, { declined: true, unansweredAt: undefined });
  }
  const prompt = await promptStatusOf(call);
  const id = reply ? reply.token : (call.input[CONFIRMATION_ARGUMENT] as string | undefined);
  if (!id || (reply && reply.answer !== "yes")) return ask(call, guard, prompt);

  // The model can send an "argument" token back by itself, so it counts only where no person has a say.
  const needsPerson = guard.by === "person" || call.user || prompt.declined;
  const token = new Token(call, id);
  const verdict = await token.spend(
    reply ? ["question"] : needsPerson ? ["approval"] : ["approval", "argument"],
  );
  switch (verdict.status) {
    case "ready":
      return actOnce(call, token, async () => {
        await noteGoAhead(call, prompt, token);
        return act();
      });
    case "invalid":
      return ask(call, guard, prompt, REASONS.invalid);
    case "spent":
      throw alreadyUsed(verdict);
    case "declined":
      throw declined(call, token, verdict.decidedBy);
    case "waiting":
      return limit(call, "poll", () => {
        throw notMadeYet(
          { status: "waiting", token: id },
          `${nothingDone(call)}: nobody has approved this yet. Once it is approved at ${token.approvalUrl}, call again with the same confirmation.`,
        );
      });
  }
}

async function actOnce(call: Call, token: Token, act: () => Promise<ToolResult>): Promise<ToolResult> {
  const { state } = call;
  try {
    const result = await act();
    // `onStatus` makes a normal answer of a refusal too.
    await token.settle(
      `${state.effect === "done" ? "It succeeded" : "Its answer was"}: ${[...(result.notes ?? []), excerptOf(result, call.tool.output.maxOutputChars)].join("\n")}`,
      state.effect === "refused" || state.effect === "unknown" ? state.effect : "succeeded",
    );
    return result;
  } catch (error) {
    const wasSent = state.effect ? state.effect !== "not sent" : state.upstreamMs !== undefined;
    const outcome = `Its answer was: ${toToolError(error, state).text}`;
    await (wasSent ? token.settle(outcome, endingAfterError(call)) : token.restore());
    throw error;
  }
}

function endingAfterError({ state: { effect }, tool, batch }: Call): Ending["result"] {
  if (effect === "unknown") return effect;
  // Only the response was of no use. A script that made one write, though, may not have made the rest.
  if (effect === "done" && tool.kind === "http") return "succeeded";
  return effect === "refused" && !batch ? effect : "failed";
}

const declined = (call: Call, token: Token, decidedBy?: string): ToolError =>
  notMadeYet(
    { status: "declined", token: token.id },
    `${nothingDone(call)}: this call was declined${decidedBy ? ` by ${decidedBy}` : ""}. Do not try again unless the user asks.`,
    ...(call.batch?.notes ?? []),
  );

/** Asks for a go-ahead. Whatever then comes back to the model opens with the reason. */
async function ask(call: Call, guard: Guard, prompt: PromptStatus, aboutToken = ""): Promise<never> {
  const { link } = prompt;
  // No new link, or a model could ask until some approver said yes.
  if (guard.by === "person" && link?.status === "declined")
    return limit(call, "poll", () => Promise.reject(declined(call, link.token, link.decidedBy)));
  const { channel, reason } = channelFor(call, guard, prompt);
  try {
    return await limit(call, "propose", () => propose(call, guard, channel, prompt));
  } catch (error) {
    const isForModel = error instanceof ToolError && !(error instanceof ConfirmationQuestion);
    if (isForModel && reason === REASONS.declined) error.detail ??= "The caller's user declined it.";
    throw isForModel ? error.prefixed(aboutToken, reason) : error;
  }
}

/**
 * Some clients declare that they can ask, and then hang or decline unseen. The approval page is the way
 * on: a model cannot take it, so it is safe to offer after a real no as well.
 */
function channelFor(
  { user }: Call,
  { by }: Guard,
  prompt: PromptStatus,
): { channel: Channel; reason?: string } {
  const answer = user?.reply?.answer;
  if (by === "person") return { channel: "approval" };
  if (answer === "no") return { channel: "approval", reason: REASONS.declined };
  if (prompt.link?.status === "approved") return { channel: "approval" };
  if (!user)
    return prompt.declined ? { channel: "approval", reason: REASONS.declined } : { channel: "argument" };
  if (answer === "none" || (prompt.unanswered && !user.isReplying))
    return { channel: "approval", reason: REASONS.unanswered };
  return { channel: "question" };
}
