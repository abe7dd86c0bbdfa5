import { cutAtWord } from "../../formats/text/cut.ts";
import { pagedResult } from "../signature/notation.ts";
import type { Found } from "./format.ts";
import { type MayCall, type ReadRecord, searchTools } from "./search.ts";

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
  read: ReadRecord,
  mayCall: MayCall,
): Promise<{ hits: Hit[]; unmatched: string[] }> {
  const found = await Promise.all(needs.map((need) => searchTools(need, read, mayCall)));
  const best = new Set(found.map(([first]) => first?.name));
  const shown = new Map<string, Found>();
  for (const tools of found) {
    // A tool that is best for a later need waits for its turn.
    for (const [place, tool] of tools.entries())
      if (place === 0 || !best.has(tool.name)) shown.set(tool.name, tool);
  }
  const hits = await Promise.all(shown.values().map((tool) => hitOf(tool, best.has(tool.name), read)));
  return { hits, unmatched: needs.filter((_, index) => found[index]?.length === 0) };
}

async function hitOf({ name, readOnly, record }: Found, isBest: boolean, read: ReadRecord): Promise<Hit> {
  const [summary, brief, full, shapeNumber, isPaged] = record;
  const shape = isBest ? await read<string>("shapes", String(shapeNumber)) : undefined;
  const result = pagedResult(shape, isPaged === 1);
  const input = (isBest && full) || brief;
  return {
    name,
    ...(summary && { summary: cutAtWord(summary, SUMMARY_CHARS[isBest ? "best" : "other"]) }),
    [readOnly ? "read" : "write"]: result ? `${input} → ${result}` : input,
  };
}
