import { tracing } from "cloudflare:workers";
import { sendsCredentialIn } from "../../policy/url-secrets.ts";
import type { Call, CallState } from "../core/call.ts";
import type { CallEvent } from "../core/events.ts";
import { misconfigured } from "../core/tool-error.ts";

const METHOD = "tools/call";

const isTraced = (): boolean => tracing.getActiveSpan()?.isTraced === true;

/** Runs a call inside a span, if this request is traced. The runtime nests its own spans under it. */
export function trace<T>(state: CallState, work: () => Promise<T>): Promise<T> {
  state.isTraced = isTraced();
  if (!state.isTraced) return work();
  return tracing.enterSpan(METHOD, (span) => {
    state.span = span;
    return work();
  });
}

/** The build checks this too, but tracing can also be turned on from the dashboard. */
export function refuseTracedSecret({ state, tool }: Call): void {
  if (!state.span || tool.kind !== "http" || !sendsCredentialIn("path", tool)) return;
  throw misconfigured(
    "This tool sends a credential in its path, which the Worker's traces would hold.",
    "Turn tracing off for this Worker.",
  );
}

/** By OpenTelemetry's conventions for MCP. The name waits until here, so that it is never a caller's text. */
export function describeSpan(state: CallState, { server, tool, caller, outcome, status }: CallEvent): void {
  // A search runs no stages and waits for nothing, so its span only marks the moment.
  const span = state.span ?? ((state.isTraced ?? isTraced()) ? tracing.startSpan(METHOD) : undefined);
  if (!span) return;
  if (tool) span.updateName(`${METHOD} ${tool}`);
  span.setAttributes({
    "mcp.method.name": METHOD,
    "gen_ai.operation.name": "execute_tool",
    "gen_ai.tool.name": tool ?? undefined,
    "error.type": outcome === "ok" ? undefined : outcome,
    "postern.server": server,
    "postern.caller": caller,
    "postern.upstream.status": status ?? undefined,
    "postern.write.effect": state.effect,
    "postern.script.id": state.script,
    "postern.call.id": state.entryId,
  });
  if (outcome !== "ok") span.setStatus({ code: "error" });
  if (!state.span) span.end();
}
