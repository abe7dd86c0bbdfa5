import { SCRIPT_TOOLS } from "../../discovery/listing/script-tools.ts";
import type { Call, ParentScript } from "../core/call.ts";
import type { RequestContext } from "../core/context.ts";
import { unknownTool } from "../core/tool-error.ts";

/** The tool that a name means at this endpoint or in a script tool, and its server. */
export async function resolve(
  { endpoint }: RequestContext,
  name: string,
  parent?: ParentScript,
): Promise<Pick<Call, "server" | "tool">> {
  if (parent?.scope) {
    const { server, tool } = parent.scope;
    const used = tool.script?.uses.find(({ names }) => names.includes(name));
    if (!used) throw unknownTool(name);
    return { server, tool: used.tool };
  }
  const [first] = endpoint.servers;
  const scriptTool = endpoint.info.scripts && !parent && SCRIPT_TOOLS.find((tool) => tool.name === name);
  if (first && scriptTool) return { server: first, tool: scriptTool };

  const located = endpoint.locate(name);
  const tool = await located?.server.tool(located.name);
  if (!located || !tool) throw unknownTool(name);
  return { server: located.server, tool };
}
