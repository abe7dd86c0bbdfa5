import { authorise } from "./stages/authorise.ts";
import type { Ask, Question, Result, CallState, RequestContext } from "./core/call.ts";
import { cancellableUntilSent } from "./upstream/cancel.ts";
import { confirm } from "./confirmation/confirm.ts";
import { execute } from "./stages/execute.ts";
import { resultOfFailure } from "./core/tool-error.ts";
import { limit } from "./stages/limit.ts";
import { prepare } from "./stages/prepare.ts";
import { record } from "./stages/record.ts";
import { resolve } from "./stages/resolve.ts";
import { refuseSpentToken } from "./confirmation/spent.ts";
import { validate } from "./stages/validate.ts";

/** Every tool call, through whichever door it came. A stage ends the call by throwing a `ToolError`. */
export async function callTool(context: RequestContext, ask: Ask): Promise<Result | Question> {
  const state: CallState = { outcome: "ok" };
  const startedAt = Date.now();
  try {
    const call = await resolve(context, ask, state);
    if ("content" in call) return call; // search_tools and describe_tool answer from the catalog

    authorise(call);
    await refuseSpentToken(call);
    call.signal = cancellableUntilSent(call);
    call.input = await validate(call);
    const request = prepare(call, call.tool.request); // before the limit: a call that cannot be sent spends nothing
    return await confirm(call, () => limit(call, "act", () => execute(call, request, call.tool.output)));
  } catch (error) {
    return resultOfFailure(error, state);
  } finally {
    record(context, state, startedAt);
  }
}
