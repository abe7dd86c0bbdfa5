import { allowsTool } from "../../catalog/rules.ts";
import type { Call } from "./call.ts";
import { Failure, unknownTool } from "./failure.ts";

/** A tool that the caller may not use looks like one that does not exist. */
export function authorise({ caller, tool, wrapper, trace }: Call): void {
  const { readOnlyHint } = tool.annotations;
  trace.tool = tool.name;
  if (!allowsTool(caller.rules, tool.name, readOnlyHint)) throw unknownTool(tool.name);
  trace.effect = readOnlyHint ? undefined : "not sent";
  if (wrapper?.readsOnly && !readOnlyHint)
    throw new Failure("refused", `${tool.name} is a write. Use call_write_tool for it.`);
}
