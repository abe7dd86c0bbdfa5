import { LISTED_SCRIPT_TOOLS } from "../../discovery/listing/script-tools.ts";
import { searchToolsFor } from "../../discovery/listing/search-tools.ts";
import { allowsTool } from "../../policy/rules.ts";
import type { RequestContext } from "../../runtime/core/context.ts";
import type { RawFragments } from "../messages/raw-fragments.ts";

/** Each a `ListedTool`, or a placeholder for many. One page, always: some clients ignore `nextCursor`. */
export async function listTools(
  { endpoint, caller: { rules } }: RequestContext,
  fragments?: RawFragments,
): Promise<unknown[]> {
  const allowed = (await endpoint.own.listing()).filter(({ name, readOnly }) =>
    allowsTool(rules, name, readOnly),
  );
  const texts = allowed.map(({ text }) => text);

  // The SDK has to see an output schema, which it fits to the client's era.
  const parsedCount = fragments ? allowed.findLastIndex((tool) => tool.hasOutputSchema) + 1 : texts.length;
  const tools = texts.slice(0, parsedCount).map((text): unknown => JSON.parse(text));
  if (fragments && parsedCount < texts.length)
    tools.push(fragments.placeholderFor(texts.slice(parsedCount).join()));

  const { listing, scripts, subject } = endpoint.info;
  if ((listing === "full" && !scripts) || rules.approver) return tools;
  const own = [
    ...(listing === "search" ? searchToolsFor(subject) : []),
    ...(scripts ? LISTED_SCRIPT_TOOLS : []),
  ];
  return [...tools, ...own.filter(({ annotations }) => annotations.readOnlyHint || !rules.readOnly)];
}
