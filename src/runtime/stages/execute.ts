import type { Call } from "../core/call.ts";
import type { ToolResult } from "../core/tool-result.ts";
import { runRenewing } from "../exchange/renewing.ts";
import type { Action } from "./prepare.ts";

/** Does what was prepared. The result holds no credential. */
export function execute(call: Call, action: Action & { kind: "http" }): Promise<ToolResult> {
  return runRenewing(call, action.exchange);
}
