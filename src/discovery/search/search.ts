import {
  exactKey,
  type Found,
  NAMES_PER_BLOCK,
  READ_ONLY,
  type TermRecord,
  TRAITS_KEY,
  unpack,
} from "./format.ts";
import { parseQuery } from "./query.ts";
import { addUp, rank, scoreIn, toolIn } from "./rank.ts";

export type ReadRecord = <T>(table: string, key: string) => Promise<T | undefined>;
export type MayCall = (name: string, readOnly: boolean) => boolean;

export const LONGEST_QUERY = 500;
export const MOST_HITS = 5;
export const LEAST_SHARE_OF_BEST = 0.2;
const NAME_OR_OPERATION = /^(?:[\w.-]+|[a-z]+\s+\/\S*)$/i;

/** The tools that best answer `query`, best first, among those that the caller may call. */
export async function searchTools(
  query: string,
  read: ReadRecord,
  mayCall: MayCall,
  most = MOST_HITS,
): Promise<Found[]> {
  const text = query.slice(0, LONGEST_QUERY).trim();
  const { intent, terms, ownVerb } = parseQuery(text);
  const [packedTraits, exact = [], records, namedForVerb] = await Promise.all([
    read<string>("terms", TRAITS_KEY),
    NAME_OR_OPERATION.test(text) ? read<number[]>("exact", exactKey(text)) : undefined,
    Promise.all(terms.map(({ term }) => read<TermRecord>("terms", term))),
    ownVerb ? read<TermRecord>("terms", ownVerb) : undefined,
  ]);
  const traits = unpack(packedTraits ?? "");
  const ranked = rank(addUp(terms, records, traits.length / 2), traits, intent, exact, namedForVerb?.[0]);

  const blocks: string[][] = [];
  const hits: Found[] = [];
  let least = 0;
  for (let place = 0; place < ranked.length && hits.length < most; place++) {
    const entry = ranked[place] ?? 0;
    if (entry < least) break;
    const tool = toolIn(entry);
    const block = Math.floor(tool / NAMES_PER_BLOCK);
    blocks[block] ??= ((await read<string>("names", String(block))) ?? "").split(" ");
    const name = blocks[block][tool % NAMES_PER_BLOCK] ?? "";
    const readOnly = (traits[2 * tool] ?? 0) >= READ_ONLY;
    if (!mayCall(name, readOnly)) continue;
    least = Math.max(least, LEAST_SHARE_OF_BEST * entry);
    // A rare word is worth more in a larger API, so scores are scaled to compare between servers.
    const score = scoreIn(entry) / Math.log(2 + traits.length / 2);
    hits.push({ name, readOnly, number: tool, score, isExact: exact.includes(tool) });
  }
  return hits;
}
