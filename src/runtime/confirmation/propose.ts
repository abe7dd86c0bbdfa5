import { CONFIRMATION_ARGUMENT, type Guard } from "../../catalog/tool.ts";
import { mapScalars } from "../../formats/json/exact.ts";
import { visibleLine } from "../../formats/text/visible.ts";
import { type Call, type Input, newCallState } from "../core/call.ts";
import { ConfirmationQuestion, notMadeYet, ToolError } from "../core/tool-error.ts";
import { prepareExchange } from "../exchange/prepare.ts";
import { runExchange } from "../exchange/run.ts";
import { TemplateContext } from "../request/template-context.ts";
import { listOf, nothingDone, summaryOf } from "./batch.ts";
import { argumentsOf, type Channel } from "./binding.ts";
import { excerptOf, shortJson } from "./excerpt.ts";
import { remember, type PromptStatus } from "./history.ts";
import { MAX_SHOWN_CHARS, Token } from "./token.ts";

/** Shows what the call would do, and issues the token that lets it. */
export async function propose(
  call: Call,
  guard: Guard,
  channel: Channel,
  { approval, declined }: PromptStatus,
): Promise<never> {
  const { batch } = call;
  const { message, preview } = batch
    ? summaryOf(batch)
    : { message: messageOf(call, guard), preview: await previewOf(call, guard) };
  const details = batch
    ? [...listOf(batch), ...batch.notes]
    : [
        `Arguments: ${visibleLine(shortJson(argumentsOf(call), MAX_SHOWN_CHARS))}`,
        preview && `Preview: ${preview}`,
      ];
  const shown = [message, ...details].filter(Boolean);
  // One link for one call, or approving each of two would make it twice.
  const offered = channel === "approval" ? approval : undefined;
  const token = offered?.token ?? (await Token.issue(call, channel, { message, preview }));

  if (channel === "question") {
    // A client that is replying does not hang, so its next call need not be spared the question.
    await remember(call, { unansweredAt: call.user?.isReplying ? undefined : call.request.url });
    throw new ConfirmationQuestion(shown.join("\n"), token.id);
  }
  if (channel === "approval" && guard.by === "caller")
    await remember(call, { declined, approval: token.id, unansweredAt: undefined });

  let nextStep = "Show this to the user. If they agree,";
  if (offered?.isApproved) nextStep = "A person has approved this. To make the call,";
  else if (channel === "approval")
    nextStep = `A person must approve this at ${token.approvalUrl}\nAfter that,`;
  const status = offered?.isApproved ? "approved" : channel === "approval" ? "waiting" : "unconfirmed";
  throw notMadeYet(
    { status, token: token.id, shown },
    `${nothingDone(call)} yet.`,
    ...shown,
    `${nextStep} call again with the same arguments and this one added.`,
    `${CONFIRMATION_ARGUMENT}: ${token.id}`,
  );
}

export function messageOf(call: Call, { message }: Guard): string {
  if (!message) return `Confirm ${call.tool.name}.`;
  const input = mapScalars(call.input, (value) => (typeof value === "string" ? visibleLine(value) : value));
  return new TemplateContext({ ...call, input: input as Input }).text(message, "");
}

export async function previewOf(call: Call, { preview }: Guard): Promise<string> {
  if (!preview) return "";
  // A state of its own, because what happens to the preview says nothing of the write.
  const previewCall: Call = { ...call, isPreview: true, state: newCallState() };
  try {
    const result = await runExchange(previewCall, await prepareExchange(previewCall, preview));
    return excerptOf(result, preview.output.maxOutputChars);
  } catch (error) {
    throw error instanceof ToolError
      ? error.prefixed("The preview failed, so the call cannot be confirmed.")
      : error;
  } finally {
    call.state.status = previewCall.state.status;
    call.state.upstreamMs = previewCall.state.upstreamMs;
  }
}
