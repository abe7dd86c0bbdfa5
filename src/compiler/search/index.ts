import { flattener } from "../../formats/json-schema/flatten.ts";
import { ACTIONS } from "../../discovery/search/actions.ts";
import {
  exactKey,
  NAMES_PER_BLOCK,
  pack,
  type Postings,
  READ_ONLY,
  type TermRecord,
  TRAITS_KEY,
} from "../../discovery/search/format.ts";
import { fullNameOf } from "../openapi/tool-name.ts";
import type { CompiledServer, Table } from "../types/compiled.ts";
import { penaltyOf, type ToolScores, scoresOf } from "./score.ts";
import { profilesOf } from "./profile.ts";
import { withRelated } from "./related.ts";
import { remember } from "./remember.ts";
import { signatureTables } from "./signatures.ts";

/** Coarse enough that most scores pack into one character. */
const SCORE_SCALE = 4;

/** The tables that src/discovery/search/format.ts describes. */
export function buildSearchTables({
  tools,
  definitions,
}: Pick<CompiledServer, "tools" | "definitions">): Record<string, Table> {
  const flatten = flattener((name) => definitions.get(name));
  const profiles = profilesOf(tools, flatten);
  const exact = new Map<string, number[]>();
  const names: Table = new Map();
  const traits: number[] = [];
  profiles.forEach((profile, number) => {
    const { tool } = profile;
    const { name, operation } = tool;
    const spellings = operation
      ? [name, operation, fullNameOf(operation, tools[number]?.operationId)]
      : [name];
    for (const key of new Set(spellings.map(exactKey))) remember(exact, key, () => []).push(number);
    traits.push(
      ACTIONS.indexOf(profile.action) + (tool.annotations.readOnlyHint ? READ_ONLY : 0),
      penaltyOf(profile),
    );
  });
  for (let start = 0; start < tools.length; start += NAMES_PER_BLOCK) {
    const block = tools.slice(start, start + NAMES_PER_BLOCK);
    names.set(String(start / NAMES_PER_BLOCK), block.map(({ tool }) => tool.name).join(" "));
  }
  const terms: Table = termRecords(withRelated(scoresOf(profiles)));
  terms.set(TRAITS_KEY, pack(traits));
  const summaries = profiles.map(({ summary }) => summary);
  return { terms, exact, names, ...signatureTables(tools, summaries, flatten) };
}

function termRecords(scoresByKey: Map<string, ToolScores>): Map<string, TermRecord> {
  const records = new Map<string, TermRecord>();
  for (const [key, scores] of scoresByKey) {
    const [term = "", follower] = key.split(" ");
    const record = remember(records, term, (): TermRecord => [""]);
    if (follower === undefined) record[0] = postingsOf(scores);
    else (record[1] ??= {})[follower] = postingsOf(scores);
  }
  return records;
}

function postingsOf(scores: ToolScores): Postings {
  const numbers: number[] = [];
  let previous = 0;
  for (const tool of Uint32Array.from(scores.keys()).sort()) {
    numbers.push(tool - previous, Math.ceil(SCORE_SCALE * (scores.get(tool) ?? 0)));
    previous = tool;
  }
  return pack(numbers);
}
