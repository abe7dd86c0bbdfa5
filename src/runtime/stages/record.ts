import type { CallState, RequestContext } from "../core/call.ts";

/** The call's one log line. It holds no argument and nothing of the response. */
export function record({ store, caller }: RequestContext, state: CallState, startedAt: number): void {
  const { tool = null, outcome, status = null, upstreamMs = null } = state;
  const ms = Date.now() - startedAt;
  console.log(
    JSON.stringify({ server: store.info.name, tool, caller: caller.name, outcome, status, upstreamMs, ms }),
  );
}
