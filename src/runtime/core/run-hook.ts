import { mapScalars } from "../../formats/json/exact.ts";
import type { Call, Input } from "./call.ts";
import type { HookCall } from "./hooks.ts";
import { internalError } from "./tool-error.ts";

/** Runs the operator's code. What it throws may quote a secret, so the model is never shown it. */
export async function runHook<T>(call: Call, hook: (told: HookCall) => T): Promise<Awaited<T>> {
  const { server, tool, caller, input, isPreview = false, env } = call;
  try {
    return await hook({
      server: server.info.name,
      tool: tool.name,
      annotations: { ...tool.annotations },
      caller: { name: caller.name, vars: { ...caller.rules.vars } },
      input: mapScalars(input, (scalar) => scalar) as Input,
      isPreview,
      env,
    });
  } catch (error) {
    throw internalError(error);
  }
}
