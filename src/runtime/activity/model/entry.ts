import { type Effect, mayHaveHappened, type ToolErrorKind } from "../../core/tool-error.ts";

export const DAY_MS = 86_400_000;
export const HOUR_MS = 3_600_000;

/** `running` and `interrupted` are writes whose end is not on record. `dropped` stands for calls that were not kept. */
export type Outcome = "ok" | ToolErrorKind | "running" | "interrupted" | "dropped";

/** One call, as it is stored. It holds no credential, query, body or response. */
export interface Entry {
  id: string;
  /** When it began. With `id`, its place in the log, which never changes. */
  time: number;
  caller: string;
  server: string;
  tool?: string;
  outcome: Outcome;
  status?: number;
  method?: string;
  path?: string;
  /** For a write whose end is not on record, the longest that it can take. */
  ms: number;
  size?: number;
  effect?: Effect;
  approvedBy?: string;
  script?: string;
  /** Our own words on a failure, where they say more than its outcome does. */
  detail?: string;
  /** How many calls were dropped. */
  count?: number;
}

/** A call that has ended, on its way to its caller's object. */
export interface EndedCall {
  entry: Entry;
  /** It got no further than our own checks. Such calls cost nothing to make, so only so many are kept. */
  isUnsent?: boolean;
  /** A write that was put on record before it was sent. */
  wasBegun?: boolean;
  /** An earlier attempt to deliver it may have arrived. */
  isRepeat?: boolean;
}

export type Cursor = Pick<Entry, "time" | "id">;

export const newestFirst = (a: Cursor, b: Cursor): number =>
  b.time - a.time || (a.id < b.id ? 1 : a.id > b.id ? -1 : 0);

export const mayHaveChanged = ({ effect }: Entry): boolean => mayHaveHappened(effect);

let isolateId: string | undefined;
let serial = 0;

/** The clock stands still while a Worker computes, so ids keep the order of calls that share a time. */
export function newEntryId(): string {
  isolateId ??= crypto.getRandomValues(new Uint8Array(5)).toHex();
  return (serial++).toString(36).padStart(6, "0") + isolateId;
}

/** Stands in the log for `count` calls, of which `first` was one. */
export const droppedEntry = ({ time, caller, server }: Entry, count: number, detail?: string): Entry => ({
  id: newEntryId(),
  time,
  caller,
  server,
  outcome: "dropped",
  ms: 0,
  count,
  detail,
});
