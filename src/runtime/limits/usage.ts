import type { RateLimit } from "../../catalog/tool.ts";

/** Calls that were admitted close together. All count until a whole window after the last of them. */
type Bucket = [lastAt: number, count: number];

/** What is stored. Sliding windows, so that no edge lets twice the limit through. */
export interface Usage {
  perMinute: Bucket[];
  perDay: Bucket[];
  /** Of results, counted when each call ends, and only under a limit in tokens. */
  tokensPerMinute: Bucket[];
  tokensPerDay: Bucket[];
  /** Each running call's lease, and when it expires. */
  leases: Record<string, number>;
}

const MINUTE = { lengthMs: 60_000, bucketMs: 1000 };
const DAY = { lengthMs: 86_400_000, bucketMs: 900_000 };
const WINDOWS = { perMinute: MINUTE, perDay: DAY, tokensPerMinute: MINUTE, tokensPerDay: DAY };
const CALL_WINDOWS = ["perDay", "perMinute"] as const;
const TOKEN_WINDOWS = ["tokensPerDay", "tokensPerMinute"] as const;
const WINDOW_NAMES = [...CALL_WINDOWS, ...TOKEN_WINDOWS];

/** Nobody knows when a running call will end; this is only how soon to ask again. */
const CONCURRENCY_RETRY_MS = 1000;

export interface Excess {
  limit: keyof RateLimit;
  allowed: number;
  retryInMs: number;
}

export const noUsage = (): Usage => ({
  perMinute: [],
  perDay: [],
  tokensPerMinute: [],
  tokensPerDay: [],
  leases: {},
});

const sum = (buckets: Bucket[]): number => buckets.reduce((total, [, count]) => total + count, 0);

export function forgetExpired(usage: Usage, now: number): void {
  for (const name of WINDOW_NAMES) {
    const buckets = usage[name];
    while (buckets[0] && buckets[0][0] + WINDOWS[name].lengthMs <= now) buckets.shift();
  }
  for (const [lease, expiresAt] of Object.entries(usage.leases)) {
    if (expiresAt <= now) delete usage.leases[lease];
  }
}

export function countsOf(usage: Usage): Required<RateLimit> {
  return {
    perMinute: sum(usage.perMinute),
    perDay: sum(usage.perDay),
    tokensPerMinute: sum(usage.tokensPerMinute),
    tokensPerDay: sum(usage.tokensPerDay),
    concurrency: Object.keys(usage.leases).length,
  };
}

/** Each limit that one more call would pass. */
export function excessesOf(usage: Usage, limits: RateLimit, now: number): Excess[] {
  const excesses: Excess[] = [];
  for (const limit of WINDOW_NAMES) {
    const allowed = limits[limit];
    if (allowed === undefined) continue;
    let used = sum(usage[limit]);
    if (used < allowed) continue;
    const [freedAt = now] = usage[limit].find(([, count]) => (used -= count) < allowed) ?? [];
    excesses.push({ limit, allowed, retryInMs: freedAt + WINDOWS[limit].lengthMs - now });
  }
  if (limits.concurrency !== undefined && Object.keys(usage.leases).length >= limits.concurrency) {
    excesses.push({ limit: "concurrency", allowed: limits.concurrency, retryInMs: CONCURRENCY_RETRY_MS });
  }
  return excesses;
}

function addTo(usage: Usage, name: keyof typeof WINDOWS, at: number, count: number): void {
  const buckets = usage[name];
  const slotOf = (time: number) => Math.floor(time / WINDOWS[name].bucketMs);
  const index = buckets.findLastIndex(([lastAt]) => slotOf(lastAt) <= slotOf(at));
  const bucket = buckets[index];
  if (bucket && slotOf(bucket[0]) === slotOf(at))
    buckets[index] = [Math.max(bucket[0], at), bucket[1] + count];
  else if (count > 0) buckets.splice(index + 1, 0, [at, count]);
}

/** `count` is 1 for a call admitted at `at`, and -1 to take that call back. */
export function addCalls(usage: Usage, at: number, count: number): void {
  for (const name of CALL_WINDOWS) addTo(usage, name, at, count);
}

export function addTokens(usage: Usage, at: number, count: number): void {
  for (const name of TOKEN_WINDOWS) addTo(usage, name, at, count);
}

export function addUsage(total: Usage, part: Usage): void {
  for (const name of WINDOW_NAMES) for (const [at, count] of part[name]) addTo(total, name, at, count);
  Object.assign(total.leases, part.leases);
}
