import { allowsTool } from "../../policy/rules.ts";
import type { Call } from "../core/call.ts";
import { ToolError, unknownTool } from "../core/tool-error.ts";

/** A tool that the caller may not use looks like one that does not exist. */
export function authorise({ caller, tool, wrapper, state }: Call): void {
  const { readOnlyHint } = tool.annotations;
  state.tool = tool.name;
  if (!allowsTool(caller.rules, tool.name, readOnlyHint)) throw unknownTool(tool.name);
  state.effect = readOnlyHint ? undefined : "not sent";
  if (wrapper?.readsOnly && !readOnlyHint)
    throw new ToolError("refused", `${tool.name} is a write. Use call_write_tool for it.`);
}
