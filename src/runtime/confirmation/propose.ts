import { CONFIRMATION_ARGUMENT, type Guard } from "../../catalog/tool.ts";
import { hasRightToLeft, isolated, visibleLine } from "../../formats/text/visible.ts";
import { type Call, newCallState } from "../core/call.ts";
import { ConfirmationQuestion, notMadeYet, ToolError } from "../core/tool-error.ts";
import { prepareExchange } from "../exchange/prepare.ts";
import { runExchange } from "../exchange/run.ts";
import { TemplateContext } from "../request/template-context.ts";
import { listOf, nothingDone, summaryOf } from "./batch.ts";
import { argumentsOf, type Channel } from "./binding.ts";
import { dailyLimitsOf, limitWarnings } from "./daily-limits.ts";
import { excerptOf, shortJson } from "./excerpt.ts";
import { linkFor, type PromptStatus, remember, repeatWarning } from "./history.ts";
import { MAX_SHOWN_CHARS, Token } from "./token.ts";

/** Shows what the call would do, and issues the token that lets it. */
export async function propose(
  call: Call,
  guard: Guard,
  channel: Channel,
  prompt: PromptStatus,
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
  const warnings = await repeatWarning(call, prompt);
  const dailyLimits = await dailyLimitsOf(call);
  const shown = [message, ...warnings, ...(await limitWarnings(call, dailyLimits)), ...details].filter(
    Boolean,
  );
  const notes = prompt.declined ? [...warnings, "This call was declined before."] : warnings;
  const token = await (channel === "approval"
    ? linkFor(call, prompt, { message, preview, notes, dailyLimits })
    : Token.issue(call, channel, { message, preview }));
  if (channel === "approval") await token.publish();
  const isApproved = channel === "approval" && prompt.link?.status === "approved";

  if (channel === "question") {
    // A client that is replying does not hang, so its next call need not be spared the question.
    await remember(call, { unansweredAt: call.user?.isReplying ? undefined : call.request.url });
    throw new ConfirmationQuestion(shown.join("\n"), token.id);
  }
  if (channel === "approval" && guard.by === "caller")
    await remember(call, { declined: prompt.declined, unansweredAt: undefined });

  let nextStep = "Show this to the user. If they agree,";
  if (isApproved) nextStep = "A person has approved this. To make the call,";
  else if (channel === "approval")
    nextStep = `A person must approve this at ${token.approvalUrl}\nAfter that,`;
  const status = isApproved ? "approved" : channel === "approval" ? "waiting" : "unconfirmed";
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
  const templates = new TemplateContext(call);
  const parts = message.map((part) =>
    typeof part === "string" ? part : visibleLine(templates.text([part], "")),
  );
  if (!parts.some(hasRightToLeft)) return parts.join("");
  return parts.map((part, index) => (typeof message[index] === "string" ? part : isolated(part))).join("");
}

export async function previewOf(call: Call, { preview }: Guard): Promise<string> {
  if (!preview) return "";
  // A state of its own, because what happens to the preview says nothing of the write.
  const previewCall: Call = { ...call, isPreview: true, state: newCallState() };
  try {
    const result = await runExchange(previewCall, await prepareExchange(previewCall, preview));
    return excerptOf(result, preview.output.maxOutputChars);
  } catch (error) {
    if (!(error instanceof ToolError)) throw error;
    const failed = "The preview failed, so the call cannot be confirmed.";
    call.state.status = previewCall.state.status;
    error.detail ??= failed;
    throw error.prefixed(failed);
  } finally {
    call.state.upstreamMs = previewCall.state.upstreamMs;
  }
}
