import type { Call } from "../core/call.ts";
import type { ToolResult } from "../core/tool-result.ts";
import { renewAfter } from "../credentials/stored.ts";
import { type PreparedExchange, prepareExchange } from "./prepare.ts";
import { runPage } from "./run-page.ts";

/** Runs an exchange. A read whose stored token the API rejects is made once more, with a new one. */
export async function runRenewing(
  call: Call,
  exchange: PreparedExchange,
  mayRepeat = true,
): Promise<ToolResult> {
  try {
    return await runPage(call, exchange);
  } catch (error) {
    if (call.tool.kind !== "http") throw error;
    await renewAfter(call, error, mayRepeat);
    return runRenewing(call, await prepareExchange(call, call.tool), false);
  }
}
