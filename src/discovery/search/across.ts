import type { Found } from "./format.ts";
import { LEAST_SHARE_OF_BEST, type MayCall, MOST_HITS, type ReadRecord, searchTools } from "./search.ts";

/** One server's search tables, as one caller may use them. */
export interface SearchIndex {
  read: ReadRecord;
  mayCall: MayCall;
  /** `<server>/` where an endpoint offers several servers. */
  prefix?: string;
}

export type Match = Found & Pick<SearchIndex, "read">;

/** How much more a tool counts when the need names its server. */
const NAMED_SERVER_BOOST = 3;

/** The best tools of all the servers together, under their prefixed names. */
export async function searchAcross(need: string, indexes: SearchIndex[]): Promise<Match[]> {
  const lists = await Promise.all(indexes.map((index) => searchOne(need.trim(), index)));
  if (lists.length === 1) return lists.flat();
  const ranked = lists.flat().sort((a, b) => Number(b.isExact) - Number(a.isExact) || b.score - a.score);
  const least = LEAST_SHARE_OF_BEST * (ranked.find(({ isExact }) => !isExact)?.score ?? 0);
  return ranked.filter(({ isExact, score }) => isExact || score >= least).slice(0, MOST_HITS);
}

async function searchOne(need: string, { read, mayCall, prefix = "" }: SearchIndex): Promise<Match[]> {
  const words = need.split(/\s+/);
  const server = prefix.slice(0, -1).toLowerCase();
  const otherWords = words.filter((word) => !prefix || word.toLowerCase().replace(/[/:,].*/, "") !== server);
  const isNamed = otherWords.length < words.length;
  // A server's name may also be what the need is about, as with "posts", so it is dropped only if nothing is found.
  let tools = await searchTools(need.startsWith(prefix) ? need.slice(prefix.length) : need, read, mayCall);
  if (tools.length === 0 && isNamed) tools = await searchTools(otherWords.join(" "), read, mayCall);
  return tools.map((found) => ({
    ...found,
    name: prefix + found.name,
    score: found.score * (isNamed ? NAMED_SERVER_BOOST : 1),
    read,
  }));
}
