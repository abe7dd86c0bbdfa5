import { DAY_MS, HOUR_MS } from "../../../../runtime/activity/model/entry.ts";

export const PERIODS = [
  { name: "", label: "Last 24 hours", bucketMs: HOUR_MS, count: 24, each: "hour" },
  { name: "7d", label: "Last 7 days", bucketMs: 6 * HOUR_MS, count: 28, each: "6 hours" },
  { name: "30d", label: "Last 30 days", bucketMs: DAY_MS, count: 31, each: "day" },
] as const;

export type Period = (typeof PERIODS)[number] & { since: number };

/** It starts on a bucket's edge, and its last bucket is still filling. */
export function periodNamed(name = ""): Period {
  const period = PERIODS.find((each) => each.name === name) ?? PERIODS[0];
  return {
    ...period,
    since: (Math.floor(Date.now() / period.bucketMs) + 1 - period.count) * period.bucketMs,
  };
}

/** Such as `02 Jan 17:05:09`, in UTC. */
export function clockOf(time: number | string): string {
  const [, day, month, , clock] = new Date(time).toUTCString().split(" ");
  return `${day} ${month} ${clock}`;
}
