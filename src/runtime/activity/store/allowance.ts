import { DAY_MS } from "../model/entry.ts";

const SPANS = [
  { lengthMs: 60_000, allowed: 600 },
  { lengthMs: DAY_MS, allowed: 10_000 },
];

/** For each span, which one of the clock's this is, and how many unsent calls it has kept. */
export type Allowance = { slot: number; used: number }[];

/** Whether one more call that never reached an API may be kept. */
export function spendAllowance(allowance: Allowance, now: number): boolean {
  const counts = SPANS.map(({ lengthMs, allowed }, index) => {
    const slot = Math.floor(now / lengthMs);
    const count = allowance[index]?.slot === slot ? allowance[index] : (allowance[index] = { slot, used: 0 });
    return { count, allowed };
  });
  if (counts.some(({ count, allowed }) => count.used >= allowed)) return false;
  for (const { count } of counts) count.used++;
  return true;
}
