import { type Entry, HOUR_MS } from "../model/entry.ts";

/** Calls of one hour that were alike. `time` is that of the last, and `ms` their total. */
export type Tally = Pick<Entry, "time" | "caller" | "server" | "tool" | "outcome" | "status" | "ms"> & {
  count: number;
  maxMs: number;
};

export function talliesOf(entries: Entry[]): Tally[] {
  const tallies = new Map<string, Tally>();
  for (const { time, caller, server, tool, outcome, status, ms, count = 1 } of entries) {
    const key = [Math.floor(time / HOUR_MS), server, tool, outcome, status, caller].join(" ");
    const tally = tallies.get(key) ?? {
      time,
      caller,
      server,
      tool,
      outcome,
      status,
      ms: 0,
      count: 0,
      maxMs: 0,
    };
    tally.time = Math.max(tally.time, time);
    tally.ms += ms;
    tally.count += count;
    tally.maxMs = Math.max(tally.maxMs, ms);
    tallies.set(key, tally);
  }
  return [...tallies.values()];
}
