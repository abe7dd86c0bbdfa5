import type { Call } from "../core/call.ts";
import type { RequestContext } from "../core/context.ts";
import { unknownTool } from "../core/tool-error.ts";

/** The tool that a name means at this endpoint, and its server. */
export async function resolve(
  { endpoint }: RequestContext,
  name: string,
): Promise<Pick<Call, "server" | "tool">> {
  const located = endpoint.locate(name);
  const tool = await located?.server.tool(located.name);
  if (!located || !tool) throw unknownTool(name);
  return { server: located.server, tool };
}
