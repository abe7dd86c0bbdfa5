import { CONFIRMATION_ARGUMENT, type Guard } from "../../catalog/tool.ts";
import { argumentsOf, type Channel } from "./binding.ts";
import { remember, type Standing } from "./history.ts";
import { MAX_SHOWN_CHARS, Token } from "./token.ts";
import { mapScalars } from "../../formats/json/exact.ts";
import { visibleLine } from "../../formats/text/visible.ts";
import { shorten } from "../../formats/json/shorten.ts";
import { TemplateContext } from "../request/template-context.ts";
import { type Call, type Input, type Question, textOf } from "../core/call.ts";
import { execute } from "../stages/execute.ts";
import { ToolError, unconfirmed } from "../core/tool-error.ts";
import { prepare } from "../stages/prepare.ts";

/** Shows what the call would do, and issues the token that lets it. */
export async function propose(
  call: Call,
  guard: Guard,
  channel: Channel,
  { approval, declined }: Standing,
): Promise<Question> {
  const message = messageOf(call, guard);
  const preview = await previewOf(call, guard);
  const shown = [message, `Arguments: ${shownArguments(call)}`, preview && `Preview: ${preview}`].filter(
    Boolean,
  );
  // One link for one call, or approving each of two would make it twice.
  const offered = channel === "approval" ? approval : undefined;
  const token = offered?.token ?? (await Token.issue(call, channel, { message, preview }));

  if (channel === "question") {
    // A client that is replying does not hang, so its next call need not be spared the question.
    await remember(call, { unansweredAt: call.user?.isReplying ? undefined : call.request.url });
    call.state.outcome = "unconfirmed";
    return { question: shown.join("\n"), token: token.id };
  }
  if (channel === "approval" && guard.by === "caller")
    await remember(call, { declined, approval: token.id, unansweredAt: undefined });

  let nextStep = "Show this to the user. If they agree,";
  if (offered?.isApproved) nextStep = "A person has approved this. To make the call,";
  else if (channel === "approval")
    nextStep = `A person must approve this at ${token.approvalUrl}\nAfter that,`;
  throw unconfirmed(
    "Nothing was done yet.",
    ...shown,
    `${nextStep} call again with the same arguments and this one added.`,
    `${CONFIRMATION_ARGUMENT}: ${token.id}`,
  );
}

function shownArguments(call: Call): string {
  const { text, cuts } = shorten(argumentsOf(call), MAX_SHOWN_CHARS);
  return visibleLine(cuts.length === 0 ? text : `${text} (shortened: ${cuts.join("; ")})`);
}

function messageOf(call: Call, { message }: Guard): string {
  if (!message) return `Confirm ${call.tool.name}.`;
  const input = mapScalars(call.input, (value) => (typeof value === "string" ? visibleLine(value) : value));
  return new TemplateContext({ ...call, input: input as Input }).text(message, "");
}

async function previewOf(call: Call, { preview }: Guard): Promise<string> {
  if (!preview) return "";
  // Its own state, because what happens to the preview says nothing of the write.
  const previewCall: Call = { ...call, wrapper: undefined, state: { outcome: "ok" } };
  try {
    return textOf(await execute(previewCall, prepare(previewCall, preview.request), preview.output));
  } catch (error) {
    if (!(error instanceof ToolError)) throw error;
    throw new ToolError(error.kind, `The preview failed, so the call cannot be confirmed. ${error.message}`);
  } finally {
    call.state.status = previewCall.state.status;
    call.state.upstreamMs = previewCall.state.upstreamMs;
  }
}
