import { SCRIPT_LIMITS } from "../core/script.ts";
import { ToolError } from "../core/tool-error.ts";

const MIB = 1024 * 1024;
/** Of the isolate's 128 MB, for all its scripts together. */
const SHARED_BYTES = 56 * MIB;
const LEAST_BYTES = MIB;
const MOST_SCRIPTS = 16;
const MOST_OF_ONE_CALLER = 8;
const MOST_WAIT_MS = 10_000;
const POLL_MS = 20;

const running = new Set<Slot>();

/** One running script's share of the isolate. */
export class Slot {
  memoryBytes = 0;
  readonly callerId: string;
  /** A request that the runtime kills never gets to release its share. */
  readonly abandonedAt = Date.now() + 2 * SCRIPT_LIMITS.ms;

  constructor(callerId: string) {
    this.callerId = callerId;
    running.add(this);
  }

  /** How much memory this script may use, given what the others hold. */
  get room(): number {
    const others = running.values().reduce((sum, slot) => sum + slot.memoryBytes, -this.memoryBytes);
    return Math.max(LEAST_BYTES, Math.min(SCRIPT_LIMITS.memoryBytes, SHARED_BYTES - others));
  }

  release(): void {
    running.delete(this);
  }
}

function hasRoomFor(callerId: string): boolean {
  for (const slot of running) if (slot.abandonedAt < Date.now()) slot.release();
  const own = [...running].filter((slot) => slot.callerId === callerId);
  return running.size < MOST_SCRIPTS && own.length < MOST_OF_ONE_CALLER;
}

/** It polls, because one request cannot wake another. */
export async function takeSlot(callerId: string): Promise<Slot> {
  for (let waitedMs = 0; !hasRoomFor(callerId); waitedMs += POLL_MS) {
    if (waitedMs >= MOST_WAIT_MS)
      throw new ToolError(
        "unavailable",
        "The server is busy with other scripts, so this one was not run. Try again shortly.",
      );
    await scheduler.wait(POLL_MS);
  }
  return new Slot(callerId);
}
