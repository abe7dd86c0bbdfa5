import { authorise } from "./authorise.ts";
import type { Ask, Question, Result, Trace, Visit } from "./call.ts";
import { cancellableUntilSent } from "./cancel.ts";
import { confirm } from "./confirm.ts";
import { execute } from "./execute.ts";
import { resultOfFailure } from "./failure.ts";
import { limit } from "./limit.ts";
import { prepare } from "./prepare.ts";
import { record } from "./record.ts";
import { resolve } from "./resolve.ts";
import { refuseSpentToken } from "./spent.ts";
import { validate } from "./validate.ts";

/** Every tool call, through whichever door it came. A stage ends the call by throwing a `Failure`. */
export async function callTool(visit: Visit, ask: Ask): Promise<Result | Question> {
  const trace: Trace = { outcome: "ok" };
  const startedAt = Date.now();
  try {
    const call = await resolve(visit, ask, trace);
    if ("content" in call) return call; // search_tools and describe_tool answer from the catalog

    authorise(call);
    await refuseSpentToken(call);
    call.signal = cancellableUntilSent(call);
    call.input = await validate(call);
    const request = prepare(call, call.tool.request); // before the limit: a call that cannot be sent spends nothing
    return await confirm(call, () => limit(call, "act", () => execute(call, request, call.tool.output)));
  } catch (error) {
    return resultOfFailure(error, trace);
  } finally {
    record(visit, trace, startedAt);
  }
}
