import { cutAtWord } from "../../formats/text/cut.ts";
import { pagedResult } from "../signature/notation.ts";
import { type Match, searchAcross, type SearchIndex } from "./across.ts";
import type { HitRecord } from "./format.ts";
import { worthShowing } from "./runners-up.ts";

/** One tool in a search's answer. Its signature stands under `read` or `write`. */
export interface Hit {
  name: string;
  summary?: string;
  read?: string;
  write?: string;
}

const SUMMARY_CHARS = { best: 120, other: 60 };

/** Each need's hits in turn: the best with its whole signature, and the others with their first arguments. */
export async function answerNeeds(
  needs: string[],
  indexes: SearchIndex[],
): Promise<{ hits: Hit[]; unmatched: string[] }> {
  const found = await Promise.all(needs.map((need) => matchesFor(need, indexes)));
  const best = new Set(found.map(([first]) => first?.name));
  const shown = new Map<string, Match>();
  for (const tools of found) {
    // A tool that is best for a later need waits for its turn.
    for (const [place, tool] of tools.entries())
      if (place === 0 || !best.has(tool.name)) shown.set(tool.name, tool);
  }
  const hits = await Promise.all(shown.values().map((tool) => hitOf(tool, best.has(tool.name))));
  return { hits, unmatched: needs.filter((_, index) => found[index]?.length === 0) };
}

const recordOf = ({ read, number }: Match) => read<HitRecord>("hits", String(number)) as Promise<HitRecord>;

async function matchesFor(need: string, indexes: SearchIndex[]): Promise<Match[]> {
  const matches = await searchAcross(need, indexes);
  const [summary = ""] = matches[0] ? await recordOf(matches[0]) : [];
  return worthShowing(matches, summary);
}

export async function hitOf(match: Match, isBest: boolean): Promise<Hit> {
  const { name, readOnly, read } = match;
  const [summary, brief, full, shapeNumber, isPaged] = await recordOf(match);
  const shape = isBest ? await read<string>("shapes", String(shapeNumber)) : undefined;
  const result = pagedResult(shape, isPaged === 1);
  const input = (isBest && full) || brief;
  return {
    name,
    ...(summary && { summary: cutAtWord(summary, SUMMARY_CHARS[isBest ? "best" : "other"]) }),
    [readOnly ? "read" : "write"]: result ? `${input} → ${result}` : input,
  };
}
