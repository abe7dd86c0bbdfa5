import { isPlainCommand } from "./actions.ts";
import { searchAcross, type SearchIndex } from "./across.ts";
import { type Hit, hitOf } from "./answer.ts";
import { wordsOf } from "./words.ts";

const LONGEST_NAME = 128;
const MOST_SUGGESTIONS = 3;
const LEAST_SHARE_OF_NEAREST = 0.7;

/** The tools that a guessed name may mean, the likeliest with its whole signature. None if the guess is right. */
export async function toolsLike(guess: string, indexes: SearchIndex[]): Promise<Hit[]> {
  const named = indexes.filter(({ prefix = "" }) => guess.startsWith(prefix));
  const within = named.length > 0 ? named : indexes;
  const name = guess.slice(0, LONGEST_NAME).replace(/^.*\//, "");
  const exact = (await searchAcross(name, within)).filter(({ isExact }) => isExact);
  if (exact.some((match) => match.name === guess)) return [];

  const matches = exact.length > 0 ? exact : await searchAcross(needIn(name), within);
  const least = LEAST_SHARE_OF_NEAREST * (matches[0]?.score ?? 0);
  const close = matches.filter(({ score }) => score >= least).slice(0, MOST_SUGGESTIONS);
  return Promise.all(close.map((match, place) => hitOf(match, place === 0)));
}

/** A name's verb may stand anywhere, as in `issueListComments`, and a need opens with it. */
function needIn(name: string): string {
  const words = wordsOf(name);
  const verb = words.find(isPlainCommand);
  return (verb ? [verb, ...words.filter((word) => word !== verb)] : words).join(" ");
}
