import { type Entry, newestFirst } from "../model/entry.ts";
import type { ActivityLog } from "../store/log.ts";
import { asSeen, type ListQuery, matches, textsOf } from "./query.ts";
import type { Tally } from "../store/tally.ts";

export const mergeLists = (lists: Entry[][], { limit }: ListQuery): Entry[] =>
  lists.flat().sort(newestFirst).slice(0, limit);

/** One caller's newest calls that match. */
export function listCalls(log: ActivityLog, query: ListQuery): Entry[] {
  const { after, endedSince = 0, limit } = query;
  const chosen = (entries: Entry[]) =>
    entries
      .map((entry) => asSeen(entry, query))
      .filter((entry) => matches(entry, query) && entry.time + entry.ms >= endedSince)
      .filter((entry) => !after || newestFirst(after, entry) < 0);

  let found = mergeLists([chosen(log.recent(Date.now()))], query);
  const [since, until] = [Math.max(query.since, endedSince), after?.time ?? Number.MAX_SAFE_INTEGER];
  for (const blocks of Object.values(log.blocks)) {
    for (const block of blocks.between(since, until, textsOf(query))) {
      if (block.id < (found[limit - 1]?.time ?? 0)) break;
      const tallies = JSON.parse(block.tallies) as Tally[];
      if (tallies.some((tally) => matches(tally, query)))
        found = mergeLists([found, chosen(blocks.entriesOf(block))], query);
    }
  }
  return found;
}
