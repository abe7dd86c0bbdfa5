import type { Match } from "./across.ts";
import { termsNamedIn } from "./named.ts";
import { parseQuery } from "./query.ts";
import { wordsOf } from "./words.ts";

/** If the best hit has every word of the need, another is shown only if it has this share of the best score. */
const LEAST_SHARE_OF_CLEAR_BEST = 0.65;
const MOST_HITS_WHEN_CLEAR = 3;

/** The hits that are worth their tokens. `summary` is the first one's. A single word is a way to browse. */
export function worthShowing(matches: Match[], summary: string): Match[] {
  const [best] = matches;
  if (!best || wordsOf(best.query).length < 2) return matches;
  if (best.isExact) return matches.filter(({ isExact }) => isExact);
  const isNamed = termsNamedIn(`${best.name} ${summary}`);
  const { terms } = parseQuery(best.query);
  const isClear = terms.length > 1 && terms.every(({ term, onlyBoosts }) => onlyBoosts || isNamed(term));
  if (!isClear) return matches;
  const least = LEAST_SHARE_OF_CLEAR_BEST * best.score;
  return matches.filter(({ score }) => score >= least).slice(0, MOST_HITS_WHEN_CLEAR);
}
