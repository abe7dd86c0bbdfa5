import type { Call } from "../core/call.ts";
import type { ToolResult } from "../core/tool-result.ts";
import { runPage } from "../exchange/run-page.ts";
import type { Action } from "./prepare.ts";

/** Does what was prepared. The result holds no credential. */
export function execute(call: Call, action: Action & { kind: "http" }): Promise<ToolResult> {
  switch (action.kind) {
    case "http":
      return runPage(call, action.exchange);
  }
}
