import { SEARCH_TOOLS } from "../../catalog/search/tools.ts";
import { readTool } from "../read-tool.ts";
import type { Ask, Call, Result, Trace, Visit } from "./call.ts";
import { unknownTool } from "./failure.ts";

/** Finds the real tool. Search mode's call tools are unwrapped here, so every later stage sees what will run. */
export async function resolve(visit: Visit, ask: Ask, trace: Trace): Promise<Call | Result> {
  const { store, caller } = visit;
  const searchTool = store.info.listing === "search" && SEARCH_TOOLS.find(({ name }) => name === ask.name);
  if (searchTool && !caller.rules.approver) {
    const { useSearchTool } = await import("../search/use.ts");
    return useSearchTool(searchTool, visit, ask, trace);
  }

  const tool = await readTool(store, ask.name);
  if (!tool) throw unknownTool(ask.name);
  return { ...visit, ...ask, tool, trace };
}
