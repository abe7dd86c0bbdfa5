import { confirm } from "./confirmation/confirm.ts";
import { refuseSpentToken } from "./confirmation/spent.ts";
import { type Input, type InvokeOptions, newCallState } from "./core/call.ts";
import type { RequestContext } from "./core/context.ts";
import { toToolError } from "./core/to-tool-error.ts";
import type { ToolError } from "./core/tool-error.ts";
import type { ToolResult } from "./core/tool-result.ts";
import { runScript } from "./scripts/run.ts";
import { authorise } from "./stages/authorise.ts";
import { execute } from "./stages/execute.ts";
import { limit } from "./stages/limit.ts";
import { prepare } from "./stages/prepare.ts";
import { record } from "./stages/record.ts";
import { resolve } from "./stages/resolve.ts";
import { refuseTracedSecret, trace } from "./stages/trace.ts";
import { validate } from "./stages/validate.ts";
import { vet } from "./stages/vet.ts";

/** Every tool call, through whichever door it came. A stage ends the call by throwing a `ToolError`. */
export function invoke(
  context: RequestContext,
  name: string,
  input: Input,
  options: InvokeOptions = {},
): Promise<ToolResult | ToolError> {
  const state = newCallState();
  state.script = options.parent?.id;
  return trace(state, async () => {
    try {
      const call = {
        ...context,
        ...options,
        ...(await resolve(context, name, options.parent)),
        input,
        state,
      };
      authorise(call, name);
      await refuseSpentToken(call);
      call.input = await validate(call);
      await vet(call);
      refuseTracedSecret(call);
      const action = await prepare(call); // before the limit: a call that cannot be sent spends nothing
      const result = await (action.kind === "script"
        ? runScript(call, action.tool, invoke)
        : confirm(call, () => limit(call, "act", () => execute(call, action))));
      return record(context, state, result);
    } catch (thrown) {
      return record(context, state, toToolError(thrown, state));
    }
  });
}
