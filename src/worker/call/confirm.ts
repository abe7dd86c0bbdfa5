import { CONFIRMATION_ARGUMENT, type Guard } from "../../catalog/tool.ts";
import type { Channel, Verdict } from "../confirmations/confirmation.ts";
import { Tokens } from "../confirmations/tokens.ts";
import { mapScalars } from "../json/exact.ts";
import { visibleLine } from "../pages/visible.ts";
import { Scope } from "../upstream/scope.ts";
import { type Call, type Input, type Question, type Result, textOf } from "./call.ts";
import { execute } from "./execute.ts";
import { Failure, wordsOfFailure } from "./failure.ts";
import { prepare } from "./prepare.ts";

const unconfirmed = (...lines: string[]): Failure =>
  new Failure("unconfirmed", lines.filter(Boolean).join("\n"));

/** Runs `act` at once for an unguarded tool, and for a guarded one only in exchange for a good token. */
export async function confirm(call: Call, act: () => Promise<Result>): Promise<Result | Question> {
  const guard = call.tool.confirm;
  if (!guard) return act();

  const channel: Channel = guard.by === "person" ? "approval" : call.user ? "question" : "argument";
  const tokens = new Tokens(call, channel);
  const reply = channel === "question" ? call.user?.reply : undefined;
  const token =
    channel === "question" ? reply?.token : (call.input[CONFIRMATION_ARGUMENT] as string | undefined);
  if (!token) return propose(call, guard, tokens, "");

  const verdict = await tokens.spend(token, reply?.agreed === false);
  if (verdict.status === "granted") return actOnce(call, act, (outcome) => tokens.settle(token, outcome));
  if (verdict.status !== "invalid") throw unconfirmed(standingOf(verdict, tokens.approvalUrl(token)));
  return propose(
    call,
    guard,
    tokens,
    "That confirmation has expired, or was not given for exactly this call.",
  );
}

async function actOnce(call: Call, act: () => Promise<Result>, settle: (outcome: string) => Promise<void>) {
  try {
    const result = await act();
    // `onStatus` makes a normal answer of a refusal too.
    await settle(`${call.trace.effect === "done" ? "It succeeded" : "Its answer was"}: ${textOf(result)}`);
    return result;
  } catch (error) {
    await settle(`It failed: ${wordsOfFailure(error, call.trace)}`);
    throw error;
  }
}

function standingOf(
  verdict: Exclude<Verdict, { status: "granted" | "invalid" }>,
  approvalUrl: string,
): string {
  switch (verdict.status) {
    case "waiting":
      return `Nothing was done: nobody has approved this yet. Once it is approved at ${approvalUrl}, call again with the same confirmation.`;
    case "declined":
      return "Nothing was done: this call was declined. Do not try again unless the user asks.";
    case "spent":
      return `This confirmation was already used, and the call was not repeated. ${verdict.outcome ?? "The first call has not reported back, so it may have happened."}`;
  }
}

/** Shows what the call would do, and issues the token that lets it. */
async function propose(call: Call, guard: Guard, tokens: Tokens, reason: string): Promise<Question> {
  const message = messageOf(call, guard);
  const preview = await previewOf(call, guard);
  const token = await tokens.issue({ message, preview });
  const shown = [message, `Arguments: ${tokens.shownArguments}`, preview && `Preview: ${preview}`].filter(
    Boolean,
  );

  if (tokens.channel === "question") {
    call.trace.outcome = "unconfirmed";
    return { question: shown.join("\n"), token };
  }
  const nextStep =
    tokens.channel === "approval"
      ? `A person must approve this at ${tokens.approvalUrl(token)}\nAfter that,`
      : "Show this to the user. If they agree,";
  throw unconfirmed(
    reason,
    "Nothing was done yet.",
    ...shown,
    `${nextStep} call again with the same arguments and this one added.`,
    `${CONFIRMATION_ARGUMENT}: ${token}`,
  );
}

function messageOf(call: Call, { message }: Guard): string {
  if (!message) return `Confirm ${call.tool.name}.`;
  const input = mapScalars(call.input, (value) => (typeof value === "string" ? visibleLine(value) : value));
  return new Scope({ ...call, input: input as Input }).text(message, "");
}

async function previewOf(call: Call, { preview }: Guard): Promise<string> {
  if (!preview) return "";
  // Its own trace, because what happens to the preview says nothing of the write.
  const previewCall: Call = { ...call, wrapper: undefined, trace: { outcome: "ok" } };
  try {
    return textOf(await execute(previewCall, prepare(previewCall, preview.request), preview.output));
  } catch (error) {
    if (!(error instanceof Failure)) throw error;
    throw new Failure(error.kind, `The preview failed, so the call cannot be confirmed. ${error.message}`);
  } finally {
    call.trace.status = previewCall.trace.status;
    call.trace.upstreamMs = previewCall.trace.upstreamMs;
  }
}
