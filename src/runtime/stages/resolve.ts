import { SEARCH_TOOLS } from "../../discovery/listing/search-tools.ts";
import { readTool } from "../core/read-tool.ts";
import type { Ask, Call, Result, CallState, RequestContext } from "../core/call.ts";
import { unknownTool } from "../core/tool-error.ts";

/** Finds the real tool. Search mode's call tools are unwrapped here, so every later stage sees what will run. */
export async function resolve(context: RequestContext, ask: Ask, state: CallState): Promise<Call | Result> {
  const { store, caller } = context;
  const searchTool = store.info.listing === "search" && SEARCH_TOOLS.find(({ name }) => name === ask.name);
  if (searchTool && !caller.rules.approver) {
    const { useSearchTool } = await import("../../mcp/tools/search-tools.ts");
    return useSearchTool(searchTool, context, ask, state);
  }

  const tool = await readTool(store, ask.name);
  if (!tool) throw unknownTool(ask.name);
  return { ...context, ...ask, tool, state };
}
