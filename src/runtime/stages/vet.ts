import type { Call } from "../core/call.ts";
import { runHook } from "../core/run-hook.ts";
import { ToolError } from "../core/tool-error.ts";

/** Lets the operator's `beforeCall` hook refuse a valid call. */
export async function vet(call: Call): Promise<void> {
  const { beforeCall } = call.hooks;
  const reason = beforeCall && (await runHook(call, beforeCall));
  if (reason !== undefined) throw new ToolError("refused", String(reason) || "This call was refused.");
}
