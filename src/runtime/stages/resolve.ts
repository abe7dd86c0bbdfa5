import { SCRIPT_TOOLS } from "../../discovery/listing/script-tools.ts";
import type { Call, ParentScript } from "../core/call.ts";
import type { RequestContext } from "../core/context.ts";
import { ToolError, unknownTool } from "../core/tool-error.ts";

/** The tool that a name means at this endpoint or in a script tool, its server, and whose rules hold there. */
export async function resolve(
  { endpoint, caller }: RequestContext,
  name: string,
  parent?: ParentScript,
): Promise<Pick<Call, "server" | "tool" | "caller">> {
  if (parent?.scope) {
    const { server, tool } = parent.scope;
    const used = tool.script?.uses.find(({ names }) => names.includes(name));
    if (!used) throw unknownTool(name);
    return { server, tool: used.tool, caller: endpoint.callerAt(server, caller) };
  }
  const scriptTool = endpoint.info.scripts && !parent && SCRIPT_TOOLS.find((tool) => tool.name === name);
  if (scriptTool) return { server: endpoint.own, tool: scriptTool, caller };

  const located = endpoint.locate(name);
  const tool = await located?.server.tool(located.name);
  if (!located || !tool) throw unknownTool(name);
  const { server } = located;
  if (parent && server.info.scripts === false)
    throw new ToolError("refused", `Scripts are off for ${server.info.name}. Call its tools one at a time.`);
  return { server, tool, caller: endpoint.callerAt(server, caller) };
}
