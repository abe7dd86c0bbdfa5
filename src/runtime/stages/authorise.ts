import type { Rules } from "../../catalog/settings.ts";
import { allowsTool } from "../../policy/rules.ts";
import { noteRequestLine } from "../activity/request-line.ts";
import type { Call } from "../core/call.ts";
import { ToolError, unknownTool } from "../core/tool-error.ts";

/** A tool that the caller may not use looks like one that does not exist. Only the log tells them apart. */
export function authorise(call: Call, calledAs: string): void {
  const { server, tool, readOnly, state } = call;
  const { readOnlyHint } = tool.annotations;
  state.server = server.info.name;
  state.tool = tool.name;
  noteRequestLine(call, "planned");
  const rules = rulesFor(call);
  const names = [tool.name, ...(tool.curatedAs ?? [])];
  if (!names.every((name) => allowsTool(rules, name, readOnlyHint))) throw unknownTool(calledAs);
  if (readOnlyHint) return;
  state.effect = "not sent";
  if (readOnly) throw new ToolError("refused", `${calledAs} is a write. ${readOnly.advice}`);
}

/**
 * A list of allowed tools need not name the two that run a caller's script, whose calls it judges one by one.
 * Nor need it name what an allowed script tool uses. Every other rule holds for both.
 */
function rulesFor({ caller: { rules }, tool, parent }: Call): Rules {
  const isImplied = parent?.scope || (tool.kind === "script" && !tool.script);
  return isImplied ? { ...rules, tools: undefined } : rules;
}
