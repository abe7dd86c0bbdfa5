import type { CallState } from "../core/call.ts";
import type { RequestContext } from "../core/context.ts";
import { faultEvent, problemEvent } from "../core/events.ts";
import { ToolError } from "../core/tool-error.ts";

/** Reports how a call ended, and passes that outcome on. */
export function record<Outcome>(
  { endpoint, caller, onEvent }: RequestContext,
  state: CallState,
  outcome: Outcome,
): Outcome {
  const error = outcome instanceof ToolError ? outcome : undefined;
  if (error?.problem) onEvent(problemEvent(error.problem));
  if (error?.kind === "fault") onEvent(faultEvent(error.cause));
  onEvent({
    event: "call",
    server: state.server ?? endpoint.info.name,
    tool: state.tool ?? null,
    caller: caller.name,
    outcome: error?.kind ?? "ok",
    status: state.status ?? null,
    upstreamMs: state.upstreamMs ?? null,
    ms: Date.now() - state.startedAt,
    ...(state.script && { script: state.script }),
  });
  return outcome;
}
