import { allowsTool } from "../../policy/rules.ts";
import { noteRequestLine } from "../activity/request-line.ts";
import type { Call } from "../core/call.ts";
import { ToolError, unknownTool } from "../core/tool-error.ts";

/** A tool that the caller may not use looks like one that does not exist. Only the log tells them apart. */
export function authorise(call: Call, calledAs: string): void {
  const { caller, server, tool, readOnly, state } = call;
  const { readOnlyHint } = tool.annotations;
  state.server = server.info.name;
  state.tool = tool.name;
  noteRequestLine(call, "planned");
  if (!allowsTool(caller.rules, tool.name, readOnlyHint)) throw unknownTool(calledAs);
  if (readOnlyHint) return;
  state.effect = "not sent";
  if (readOnly) throw new ToolError("refused", `${calledAs} is a write. ${readOnly.advice}`);
}
