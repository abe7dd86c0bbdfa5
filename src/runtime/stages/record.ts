import { entryOf, keepsActivity } from "../activity/entry-of.ts";
import type { Entry } from "../activity/model/entry.ts";
import type { CallState } from "../core/call.ts";
import type { RequestContext } from "../core/context.ts";
import { type CallEvent, faultEvent, problemEvent } from "../core/events.ts";
import { ToolError } from "../core/tool-error.ts";
import type { ToolResult } from "../core/tool-result.ts";
import { reportEnding } from "../limits/releases.ts";
import { estimateTokens, type Given } from "../limits/tokens.ts";
import { describeSpan } from "./trace.ts";

/** By a call's outcome, what holds its size until that has gone to the limiter. */
const measured = new WeakMap<object, { entry?: Entry; charges: { tokens?: number }[] }>();

/** Reports how a call ended, ends its leases, and passes the outcome on. */
export function record<Outcome extends object>(
  context: RequestContext,
  state: CallState,
  outcome: Outcome,
): Outcome {
  const { endpoint, caller, onEvent } = context;
  const error = outcome instanceof ToolError ? outcome : undefined;
  const charges = state.leases.splice(0).flatMap((end) => end());
  const entry = keepsActivity(context) ? log(context, state, error) : undefined;
  if (entry || charges.length > 0) {
    measured.set(outcome, { entry: error ? undefined : entry, charges });
    if (error) noteGiven(error, [error.text]);
    else if ("tool" in outcome) noteGiven(outcome, wholeOf(outcome as unknown as ToolResult));
  }

  if (error?.problem) onEvent(problemEvent(error.problem));
  if (error?.kind === "fault") onEvent(faultEvent(error.cause));
  const event: CallEvent = {
    event: "call",
    server: state.server ?? endpoint.info.name,
    tool: state.tool ?? null,
    caller: caller.name,
    outcome: error?.kind ?? "ok",
    status: state.status ?? null,
    upstreamMs: state.upstreamMs ?? null,
    ms: Date.now() - state.startedAt,
    ...(state.script && { script: state.script }),
  };
  describeSpan(state, event);
  onEvent(event);
  return outcome;
}

/** Says what the caller was given of an outcome, if not all of it. It must follow `record` with no I/O between. */
export function noteGiven(outcome: object, given: Given): void {
  const { entry, charges = [] } = measured.get(outcome) ?? {};
  if (entry) entry.size = given.reduce((sum, part) => sum + part.length, 0);
  for (const charge of charges) charge.tokens = estimateTokens(given);
}

function log(context: RequestContext, state: CallState, error?: ToolError): Entry {
  const entry = entryOf(context, state, error?.kind ?? "ok");
  entry.detail = error?.problem ?? error?.detail;
  const isUnsent = state.upstreamMs === undefined && (state.effect ?? "not sent") === "not sent";
  reportEnding(context.caller.id, { entry, isUnsent, wasBegun: state.isOnRecord }, context);
  return entry;
}

function wholeOf(result: ToolResult): Given {
  if (result.type === "json") return [result.source ?? JSON.stringify(result.value) ?? ""];
  return result.type === "empty" ? [] : [result.value];
}
