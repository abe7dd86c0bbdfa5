import { SEARCH_TOOLS } from "../../discovery/listing/search-tools.ts";
import { allowsTool } from "../../policy/rules.ts";
import type { RequestContext } from "../../runtime/core/context.ts";
import { RawFragments } from "../messages/raw-fragments.ts";

/** Each a `ListedTool`, or a stand-in for many. One page, always: some clients ignore `nextCursor`. */
export async function listTools(
  { endpoint, caller: { rules } }: RequestContext,
  fragments?: RawFragments,
): Promise<unknown[]> {
  const listings = await Promise.all(endpoint.servers.map((server) => server.listing()));
  const allowed = listings.flat().filter(({ name, readOnly }) => allowsTool(rules, name, readOnly));
  const texts = allowed.map(({ text }) => text);

  // The SDK has to see an output schema, which it fits to the client's era.
  const seen = fragments ? allowed.findLastIndex((tool) => tool.hasOutputSchema) + 1 : texts.length;
  const tools = texts.slice(0, seen).map((text): unknown => JSON.parse(text));
  if (fragments && seen < texts.length) tools.push(fragments.standInFor(texts.slice(seen).join()));

  if (endpoint.info.listing === "full" || rules.approver) return tools;
  return [...tools, ...SEARCH_TOOLS.filter(({ annotations }) => annotations.readOnlyHint || !rules.readOnly)];
}
