import pLimit from "p-limit";
import type { Call } from "../core/call.ts";
import { SCRIPT_LIMITS } from "../core/script.ts";
import { cancelled } from "../core/tool-error.ts";
import { Busy, type LimitRequest, takeLeases } from "./leases.ts";

const RETRY_MS = 50;

/**
 * A script's calls wait for each other under every concurrency limit that they share, so that none is refused.
 * All take their turns in one order, narrowest first, so no two can wait for each other.
 */
export function inTurn<T>(
  { parent, tool }: Call,
  requests: LimitRequest[],
  work: () => Promise<T>,
): Promise<T> {
  if (!parent) return work();
  const limits = requests.flatMap(({ object, tool: row, forTool, total }): [string, number | undefined][] => [
    [`${object} ${row}`, forTool?.concurrency],
    [object, total?.concurrency],
  ]);
  // A script tool must not hold a turn that its own calls need.
  limits.push([tool.kind === "http" ? "requests" : `script ${tool.name}`, SCRIPT_LIMITS.callsAtOnce]);
  return limits.reduceRight((next, [key, size]) => {
    if (size === undefined) return next;
    const turn = parent.turns.get(key) ?? pLimit(size);
    parent.turns.set(key, turn);
    return () => turn(next);
  }, work)();
}

/** `takeLeases`, but a script's call also waits for slots that are held outside the script. */
export async function awaitLeases(requests: LimitRequest[], call: Call): ReturnType<typeof takeLeases> {
  if (!call.parent) return takeLeases(requests, call);
  // The call whose turn has just ended has yet to give back its slot.
  if (requests.some(({ total, forTool }) => total?.concurrency ?? forTool?.concurrency))
    await scheduler.wait(0);
  for (let waitedMs = 0; ; waitedMs += RETRY_MS) {
    if (call.signal?.aborted) throw cancelled();
    try {
      return await takeLeases(requests, call);
    } catch (error) {
      if (!(error instanceof Busy) || waitedMs > SCRIPT_LIMITS.ms) throw error;
    }
    await scheduler.wait(RETRY_MS);
  }
}
