import type { CallState } from "../core/call.ts";
import type { RequestContext } from "../core/context.ts";
import { type Entry, newEntryId, type Outcome } from "./model/entry.ts";

export const keepsActivity = ({ catalog }: Pick<RequestContext, "catalog">): boolean =>
  catalog.settings.activity !== "off";

/** What is known of a call so far. */
export const entryOf = (
  { caller, endpoint, isWarmUp }: RequestContext,
  state: CallState,
  outcome: Outcome,
): Entry => ({
  id: (state.entryId ??= isWarmUp ? "" : newEntryId()),
  time: state.startedAt,
  caller: caller.name,
  server: state.server ?? endpoint.info.name,
  tool: state.tool,
  outcome,
  status: state.status,
  method: state.method,
  path: state.path,
  ms: Date.now() - state.startedAt,
  effect: state.effect,
  approvedBy: state.approvedBy,
  script: state.script,
});
