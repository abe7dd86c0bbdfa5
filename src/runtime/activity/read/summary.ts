import { isFailure, isServerFailure } from "../model/outcomes.ts";
import type { ActivityLog } from "../store/log.ts";
import { talliesOf, type Tally } from "../store/tally.ts";
import { asSeen, matches, type SummaryQuery, textsOf } from "./query.ts";

export interface Totals {
  calls: number;
  failed: number;
  /** The calls that the API answered or was waited for, their total time and the longest. */
  timed: number;
  ms: number;
  maxMs: number;
  /** Failures that were not the caller's doing, and when the last began. */
  serverFailures: number;
  lastServerFailureAt: number;
  /** When the last call that the API served began. */
  lastServedAt: number;
}

export interface Summary {
  /** By each bucket's number, counted from 1970. */
  buckets: Record<string, Totals>;
  /** By `<server>/<tool>`. */
  tools: Record<string, Totals>;
  dropped: number;
}

export const noTotals = (): Totals => ({
  calls: 0,
  failed: 0,
  timed: 0,
  ms: 0,
  maxMs: 0,
  serverFailures: 0,
  lastServerFailureAt: 0,
  lastServedAt: 0,
});

export function addTotals(sum: Totals, part: Totals): Totals {
  for (const name of ["calls", "failed", "timed", "ms", "serverFailures"] as const) sum[name] += part[name];
  for (const name of ["maxMs", "lastServerFailureAt", "lastServedAt"] as const)
    sum[name] = Math.max(sum[name], part[name]);
  return sum;
}

function totalsOf({ time, outcome, status, count, ms, maxMs }: Tally): Totals {
  const isTimed = status !== undefined || outcome === "timeout";
  const isServers = isServerFailure(outcome, status);
  return {
    calls: count,
    failed: isFailure(outcome) ? count : 0,
    timed: isTimed ? count : 0,
    ms: isTimed ? ms : 0,
    maxMs: isTimed ? maxMs : 0,
    serverFailures: isServers ? count : 0,
    lastServerFailureAt: isServers ? time : 0,
    lastServedAt: isTimed && !isServers ? time : 0,
  };
}

/** One caller's totals. They come from each block's tallies, so no call is read. */
export function summarise(log: ActivityLog, query: SummaryQuery): Summary {
  const summary: Summary = { buckets: {}, tools: {}, dropped: 0 };
  const add = (stored: Tally) => {
    const tally = asSeen(stored, query);
    if (!matches(tally, query)) return;
    if (tally.outcome === "dropped") return void (summary.dropped += tally.count);
    const totals = totalsOf(tally);
    addTotals((summary.buckets[Math.floor(tally.time / query.bucketMs)] ??= noTotals()), totals);
    if (tally.tool) addTotals((summary.tools[`${tally.server}/${tally.tool}`] ??= noTotals()), totals);
  };
  talliesOf(log.recent(Date.now())).forEach(add);
  for (const blocks of Object.values(log.blocks)) {
    for (const { tallies } of blocks.between(query.since, Number.MAX_SAFE_INTEGER, textsOf(query)))
      (JSON.parse(tallies) as Tally[]).forEach(add);
  }
  return summary;
}

export function mergeSummaries(parts: Summary[]): Summary {
  const summary: Summary = { buckets: {}, tools: {}, dropped: 0 };
  for (const part of parts) {
    summary.dropped += part.dropped;
    for (const group of ["buckets", "tools"] as const) {
      for (const [key, totals] of Object.entries(part[group]))
        addTotals((summary[group][key] ??= noTotals()), totals);
    }
  }
  return summary;
}
