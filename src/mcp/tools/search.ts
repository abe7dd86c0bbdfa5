import { answerNeeds } from "../../discovery/search/answer.ts";
import { excerpt } from "../../formats/json/path.ts";
import type { RequestContext } from "../../runtime/core/context.ts";
import { searchIndexesOf } from "../../runtime/core/search-indexes.ts";
import { ToolError } from "../../runtime/core/tool-error.ts";
import { type Rendered, textBlock } from "../render/result.ts";

const MOST_NEEDS = 10;
const LONGEST_LIST_TEXT = 5000;

/** Answers `search_tools`. */
export async function search(context: RequestContext, query: string | string[]): Promise<Rendered> {
  const needs = typeof query === "string" ? needsIn(query) : query;
  if (needs.length > MOST_NEEDS)
    throw new ToolError("invalid", `One search takes up to ${MOST_NEEDS} needs; got ${needs.length}.`);
  const { hits, unmatched } = await answerNeeds(needs, searchIndexesOf(context));
  const answer = { tools: hits, ...(unmatched.length > 0 && { unmatched: unmatched.map(excerpt) }) };
  return { content: [textBlock(JSON.stringify(answer))] };
}

/** Some clients send a list as JSON text. */
function needsIn(query: string): string[] {
  const isList = query.length <= LONGEST_LIST_TEXT && /^\s*\[\s*"/.test(query);
  try {
    return isList ? (JSON.parse(query) as unknown[]).map(String) : [query];
  } catch {
    return [query];
  }
}
