import { own } from "../../formats/json/objects.ts";
import { type Postings, READ_ONLY, type TermRecord, unpack } from "./format.ts";
import type { Intent } from "./intent.ts";
import type { QueryTerm } from "./query.ts";

/** How well each action, in the order of `ACTIONS`, serves an intent. */
// prettier-ignore
const FIT: Record<Intent, number[]> = {
  //       list  get   create put   update delete act
  list:   [1,    0.8,  0.3,   0.3,  0.3,   0.25,  0.3],
  get:    [0.9,  1,    0.3,   0.3,  0.3,   0.25,  0.3],
  read:   [1,    1,    0.35,  0.35, 0.35,  0.3,   0.35],
  create: [0.35, 0.35, 1,     0.85, 0.55,  0.3,   0.75],
  put:    [0.4,  0.4,  0.9,   1,    0.9,   0.35,  0.85],
  update: [0.35, 0.35, 0.55,  0.9,  1,     0.4,   0.75],
  delete: [0.35, 0.35, 0.35,  0.4,  0.5,   1,     0.7],
  act:    [0.5,  0.5,  0.85,  0.9,  0.85,  0.6,   1],
  things: [1,    0.85, 0.8,   0.75, 0.75,  0.55,  0.75],
  thing:  [1,    1,    0.95,  0.85, 0.85,  0.6,   0.85],
};

/** Each tool's total score for a query. `records` are in the order of `terms`. */
export function addUp(
  terms: QueryTerm[],
  records: (TermRecord | undefined)[],
  toolCount: number,
): Float32Array {
  const scores = new Float32Array(toolCount);
  const add = (postings: Postings | undefined, weight: number, findsMore: boolean) => {
    const numbers = unpack(postings ?? "");
    for (let at = 0, tool = 0; at < numbers.length; at += 2) {
      tool += numbers[at] ?? 0;
      const before = scores[tool] ?? 0;
      if (findsMore || before > 0) scores[tool] = before + weight * (numbers[at + 1] ?? 0);
    }
  };
  terms.forEach(({ weight, followers, onlyBoosts }, index) => {
    const [alone, followedBy] = records[index] ?? [];
    if (!onlyBoosts) add(alone, weight, true);
    for (const follower of followers) add(own(followedBy, follower), weight, true);
  });
  terms.forEach(({ weight, onlyBoosts }, index) => {
    if (onlyBoosts) add(records[index]?.[0], weight, terms.length === 1);
  });
  return scores;
}

/** Score and tool share one number, so that the sort is native. Of equals, the earlier tool wins. */
const TOOLS_PER_SCORE = 2 ** 24;
export const toolIn = (entry: number): number => TOOLS_PER_SCORE - 1 - (entry % TOOLS_PER_SCORE);
export const scoreIn = (entry: number): number => Math.floor(entry / TOOLS_PER_SCORE);
const entryOf = (tool: number, score: number): number => (Math.ceil(score) + 1) * TOOLS_PER_SCORE - 1 - tool;

function toolsIn(postings: Postings): Set<number> {
  let tool = 0;
  return new Set(
    unpack(postings)
      .filter((_, at) => at % 2 === 0)
      .map((step) => (tool += step)),
  );
}

/** An entry for each tool that scored, best first, after those of the `exact` tools. */
export function rank(
  scores: Float32Array,
  traits: Uint32Array,
  intent: Intent,
  exact: number[],
  namedForVerb: Postings = "",
): Float64Array {
  const fitsFully = toolsIn(namedForVerb);
  const entries = new Float64Array(scores.length + exact.length);
  let count = 0;
  for (let tool = 0; tool < scores.length; tool++) {
    if (!scores[tool] || exact.includes(tool)) continue;
    const action = (traits[2 * tool] ?? 0) % READ_ONLY;
    const fit = fitsFully.has(tool) ? 1 : (FIT[intent][action] ?? 0);
    const penalty = 1 + (traits[2 * tool + 1] ?? 0) / 100;
    entries[count++] = entryOf(tool, (100 * (scores[tool] ?? 0) * fit) / penalty);
  }
  entries.subarray(0, count).sort();
  // Exact matches get no score, so that they do not raise the cut-off for the other hits.
  for (const tool of exact.toReversed()) entries[count++] = entryOf(tool, 0);
  return entries.subarray(0, count).reverse();
}
