import { DAY_MS } from "../model/entry.ts";

const WINDOWS = [
  { lengthMs: 60_000, allowed: 600 },
  { lengthMs: DAY_MS, allowed: 10_000 },
];

/** For each of `WINDOWS`: the number of the current window, and how many unsent calls were logged in it. */
export type Quota = { window: number; used: number }[];

/** Whether one more call that never reached an API may be kept. */
export function spendQuota(quota: Quota, now: number): boolean {
  const counts = WINDOWS.map(({ lengthMs, allowed }, index) => {
    const window = Math.floor(now / lengthMs);
    const count = quota[index]?.window === window ? quota[index] : (quota[index] = { window, used: 0 });
    return { count, allowed };
  });
  if (counts.some(({ count, allowed }) => count.used >= allowed)) return false;
  for (const { count } of counts) count.used++;
  return true;
}
