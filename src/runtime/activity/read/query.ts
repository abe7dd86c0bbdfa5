import type { Entry, Outcome, Cursor } from "../model/entry.ts";
import { isFailure } from "../model/outcomes.ts";

export interface Filter {
  caller?: string;
  server?: string;
  tool?: string;
  outcome?: Outcome | "failed";
  since: number;
  /** A caller is reading their own log. */
  isOwn?: boolean;
}

export interface ListQuery extends Filter {
  kind: "list";
  limit: number;
  /** Only calls that come after this one in the list. */
  after?: Cursor;
  /** Only calls that ended at this time or later, or have not ended. */
  endedSince?: number;
}

export interface SummaryQuery extends Filter {
  kind: "summary";
  /** A whole number of hours. */
  bucketMs: number;
}

export type Query = ListQuery | SummaryQuery;

type Filtered = Pick<Entry, "time" | "caller" | "server" | "tool" | "outcome">;

export const matches = (call: Filtered, { since, caller, server, tool, outcome }: Filter): boolean =>
  call.time >= since &&
  (caller === undefined || call.caller === caller) &&
  (server === undefined || call.server === server) &&
  (tool === undefined || call.tool === tool || `${call.server}/${call.tool}` === tool) &&
  (outcome === undefined || call.outcome === outcome || (outcome === "failed" && isFailure(call.outcome)));

/** What a block's tallies must hold if any of its calls is to match. */
export const textsOf = (filter: Filter): string[] =>
  (["caller", "server", "tool", "outcome"] as const).flatMap((name) => {
    // A tool may be given as `<server>/<tool>`, which is how lists show it.
    const value = name === "tool" ? filter.tool?.split("/").at(-1) : filter[name];
    const isAny = value === undefined || (name === "outcome" && value === "failed");
    return isAny ? [] : `"${name}":${JSON.stringify(value)}`;
  });

/** Hides from a caller's own log the names of forbidden tools, and the details of faults in the set-up. */
export function asSeen<T extends Filtered>(call: T, { isOwn }: Filter): T {
  if (!isOwn) return call;
  if (call.outcome === "unknown_tool")
    return { ...call, tool: undefined, method: undefined, path: undefined };
  return call.outcome === "misconfigured" ? { ...call, detail: undefined } : call;
}
