import { flattener } from "../../formats/json-schema/flatten.ts";
import { ACTIONS } from "../../discovery/search/actions.ts";
import {
  exactKey,
  type HitRecord,
  NAMES_PER_BLOCK,
  pack,
  type Postings,
  READ_ONLY,
  type TermRecord,
  TRAITS_KEY,
} from "../../discovery/search/format.ts";
import type { CompiledServer, Table } from "../compiled.ts";
import { sketchRequired } from "./arguments.ts";
import { handicapOf, type Points, scoresOf } from "./points.ts";
import { profilesOf } from "./profile.ts";
import { withRelated } from "./related.ts";
import { remember } from "./remember.ts";

/** Coarse enough that most points pack into one character. */
const STEPS_PER_POINT = 4;

/** The tables that src/discovery/search/format.ts describes. */
export function buildSearchTables({
  tools,
  definitions,
}: Pick<CompiledServer, "tools" | "definitions">): Record<string, Table> {
  const flatten = flattener((name) => definitions.get(name));
  const profiles = profilesOf(tools, flatten);
  const exact = new Map<string, number[]>();
  const names: Table = new Map();
  const hits = new Map<string, HitRecord>();
  const traits: number[] = [];
  profiles.forEach((profile, number) => {
    const { tool } = profile;
    for (const text of tool.operation ? [tool.name, tool.operation] : [tool.name]) {
      remember(exact, exactKey(text), () => []).push(number);
    }
    const required = sketchRequired(tool.input, flatten);
    const operation = tool.operation ?? "";
    hits.set(
      String(number),
      required ? [operation, profile.summary, required] : [operation, profile.summary],
    );
    traits.push(
      ACTIONS.indexOf(profile.action) + (tool.annotations.readOnlyHint ? READ_ONLY : 0),
      handicapOf(profile),
    );
  });
  for (let start = 0; start < tools.length; start += NAMES_PER_BLOCK) {
    const block = tools.slice(start, start + NAMES_PER_BLOCK);
    names.set(String(start / NAMES_PER_BLOCK), block.map(({ tool }) => tool.name).join(" "));
  }
  const terms: Table = termRecords(withRelated(scoresOf(profiles)));
  terms.set(TRAITS_KEY, pack(traits));
  return { terms, exact, names, hits };
}

function termRecords(pointsByKey: Map<string, Points>): Map<string, TermRecord> {
  const records = new Map<string, TermRecord>();
  for (const [key, points] of pointsByKey) {
    const [term = "", follower] = key.split(" ");
    const record = remember(records, term, (): TermRecord => [""]);
    if (follower === undefined) record[0] = postingsOf(points);
    else (record[1] ??= {})[follower] = postingsOf(points);
  }
  return records;
}

function postingsOf(points: Points): Postings {
  const numbers: number[] = [];
  let previous = 0;
  for (const tool of Uint32Array.from(points.keys()).sort()) {
    numbers.push(tool - previous, Math.ceil(STEPS_PER_POINT * (points.get(tool) ?? 0)));
    previous = tool;
  }
  return pack(numbers);
}
