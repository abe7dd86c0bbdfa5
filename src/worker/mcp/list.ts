import { TABLES, WHOLE } from "../../catalog/manifest.ts";
import { allowsTool, limitsTools } from "../../catalog/rules.ts";
import { SEARCH_TOOLS } from "../../catalog/search/tools.ts";
import type { ListedTool } from "../../catalog/tool.ts";
import type { Visit } from "../call/call.ts";

/** One page, always: some clients ignore `nextCursor`. */
export async function listTools({ store, caller: { rules } }: Visit): Promise<ListedTool[]> {
  const all = (await store.read<ListedTool[]>(TABLES.listing, WHOLE)) ?? [];
  const allowed = limitsTools(rules)
    ? all.filter(({ name, annotations }) => allowsTool(rules, name, annotations.readOnlyHint))
    : all;
  if (store.info.listing === "full" || rules.approver) return allowed;
  return [
    ...allowed,
    ...SEARCH_TOOLS.filter(({ annotations }) => annotations.readOnlyHint || !rules.readOnly),
  ];
}
