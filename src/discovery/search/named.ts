import { verbOf } from "./actions.ts";
import { isFiller, termOf, wordsOf } from "./words.ts";

/** From this length, a word in a name may stand for a longer one, as "repo" does. */
const SHORTEST_ABBREVIATION = 3;

/** Tells whether a name, or a name with its summary, has a term. */
export function termsNamedIn(text: string): (term: string) => boolean {
  const words = wordsOf(text);
  const terms = new Set(words.map(termOf));
  const short = words.filter(
    (word) => word.length >= SHORTEST_ABBREVIATION && !verbOf(word) && !isFiller(word),
  );
  return (term) => terms.has(term) || short.some((word) => term.startsWith(word));
}
