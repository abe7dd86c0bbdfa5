import { allowsTool } from "../../catalog/rules.ts";
import { SEARCH_TOOLS } from "../../catalog/search/tools.ts";
import type { Visit } from "../call/call.ts";

/** Each a `ListedTool`, or a stand-in for many. One page, always: some clients ignore `nextCursor`. */
export async function listTools({ store, caller: { rules }, splices }: Visit): Promise<unknown[]> {
  const allowed = (await store.listing()).filter(({ name, readOnly }) => allowsTool(rules, name, readOnly));
  const texts = allowed.map(({ text }) => text);

  // The SDK has to see an output schema, which it fits to the client's era.
  const seen = splices ? allowed.findLastIndex((tool) => tool.hasOutputSchema) + 1 : texts.length;
  const tools = texts.slice(0, seen).map((text): unknown => JSON.parse(text));
  if (splices && seen < texts.length) tools.push(splices.standInFor(texts.slice(seen).join()));

  if (store.info.listing === "full" || rules.approver) return tools;
  return [...tools, ...SEARCH_TOOLS.filter(({ annotations }) => annotations.readOnlyHint || !rules.readOnly)];
}
