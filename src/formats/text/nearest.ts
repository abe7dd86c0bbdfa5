import { closest, distance } from "fastest-levenshtein";

const LONGEST_COMPARED = 200;

/** ` Did you mean "x"?` for the candidate that `name` most resembles, or nothing if none is close. */
export function didYouMean(name: string, candidates: readonly string[]): string {
  if (candidates.length === 0) return "";
  const folded = candidates.map((candidate) => candidate.toLowerCase());
  const wanted = name.slice(0, LONGEST_COMPARED).toLowerCase();
  const best = closest(wanted, folded);
  const isClose = distance(wanted, best) <= Math.max(2, Math.max(wanted.length, best.length) / 2);
  return isClose ? ` Did you mean "${candidates[folded.indexOf(best)]}"?` : "";
}
