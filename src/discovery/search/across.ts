import type { Found } from "./format.ts";
import {
  LEAST_SHARE_OF_BEST,
  LONGEST_QUERY,
  type MayCall,
  MOST_HITS,
  type ReadRecord,
  searchTools,
} from "./search.ts";
import { termOf, wordsOf } from "./words.ts";

/** One server's search tables, as one caller may use them. */
export interface SearchIndex {
  read: ReadRecord;
  mayCall: MayCall;
  /** `<server>/` where an endpoint offers several servers. */
  prefix?: string;
}

export interface Match extends Found, Pick<SearchIndex, "read"> {
  /** The need as its server was asked it. */
  query: string;
}

/** How much more a tool counts when the need names its server. */
const NAMED_SERVER_BOOST = 3;

/** The best tools of all the servers together, under their prefixed names. */
export async function searchAcross(need: string, indexes: SearchIndex[]): Promise<Match[]> {
  const lists = await Promise.all(
    indexes.map((index) => searchOne(need.trim().slice(0, LONGEST_QUERY), index)),
  );
  if (lists.length === 1) return lists.flat();
  const ranked = lists.flat().sort((a, b) => Number(b.isExact) - Number(a.isExact) || b.score - a.score);
  const least = LEAST_SHARE_OF_BEST * (ranked.find(({ isExact }) => !isExact)?.score ?? 0);
  return ranked.filter(({ isExact, score }) => isExact || score >= least).slice(0, MOST_HITS);
}

async function searchOne(need: string, { read, mayCall, prefix = "" }: SearchIndex): Promise<Match[]> {
  const words = need.split(/\s+/);
  const server = prefix.slice(0, -1).toLowerCase();
  const otherWords = words.filter(
    (word) => !prefix || word.toLowerCase().replace(/(?:[/:,]|['’]s$).*/, "") !== server,
  );
  const isNamed = otherWords.length < words.length;
  const search = async (query: string) =>
    (await searchTools(query, read, mayCall)).map((found) => ({ ...found, query, read }));

  const isPrefixed = need.startsWith(prefix);
  let tools = await search(isPrefixed ? need.slice(prefix.length) : need);
  // A server's name says where to look, unless its tools are named for it, as `list_posts` of "posts" is.
  if (isNamed && !isPrefixed && !isNamedFor(server, tools[0]?.name)) {
    const others = await search(otherWords.join(" "));
    if (others.length > 0) tools = others;
  }
  const boost = isNamed ? NAMED_SERVER_BOOST : 1;
  return tools.map((found) => ({ ...found, name: prefix + found.name, score: found.score * boost }));
}

function isNamedFor(server: string, tool = ""): boolean {
  const terms = wordsOf(tool).map(termOf);
  return wordsOf(server).every((word) => terms.includes(termOf(word)));
}
