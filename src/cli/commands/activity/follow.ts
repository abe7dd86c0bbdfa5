import { setTimeout as sleep } from "node:timers/promises";
import type { LoggedCall } from "../../../clients/activity.ts";
import { CliError, reportError } from "../../terminal/error.ts";
import { callsOf, type Parameters, pagesOf, type Source } from "./source.ts";

const POLL_MS = 2000;
/** A call may reach the log after one that ended later. */
const OVERLAP_MS = 15_000;

const endOf = ({ time, ms }: LoggedCall): number => Date.parse(time) + (ms ?? 0);

/**
 * Prints `first`, and then each call once it has ended, oldest first. `sourceNow` gives nothing while there is
 * no Worker to ask. Times are the Worker's own, since this machine's clock may differ.
 */
export async function follow(
  first: LoggedCall[],
  sourceNow: () => Promise<Source | undefined>,
  filters: Parameters,
  print: (calls: LoggedCall[]) => void,
): Promise<never> {
  let [calls, seen, latestEnd, lastError] = [first, new Set<string>(), 0, ""];
  for (;;) {
    const ended = calls.filter(({ outcome }) => outcome !== "running");
    print(ended.filter(({ id }) => !seen.has(id)).reverse());
    seen = new Set(ended.map(({ id }) => id));
    latestEnd = ended.reduce((latest, call) => Math.max(latest, endOf(call)), latestEnd);
    await sleep(POLL_MS);
    try {
      const source = await sourceNow();
      const endedSince = String(Math.max(0, latestEnd - OVERLAP_MS));
      if (source) calls = await callsOf(pagesOf(source, { ...filters, endedSince }));
      lastError = "";
    } catch (error) {
      // A deploy or a rebuild is soon over, and the next poll catches up.
      if (!(error instanceof CliError)) throw error;
      if (error.message !== lastError) reportError(error);
      lastError = error.message;
    }
  }
}
