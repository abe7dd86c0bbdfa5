import type { Caller } from "../../runtime/core/caller.ts";
import { type Env, envValue } from "../../runtime/platform/env.ts";
import { HttpError } from "../../runtime/core/http-error.ts";
import { askLimiter } from "../../runtime/limits/ask.ts";
import { logForOperator } from "../../runtime/core/events.ts";
import { randomId } from "../../runtime/platform/random-id.ts";

export const MAX_SESSION_MS = 86_400_000;
export const MAX_RUNNING_REQUESTS = 256;
/** More than the largest result, so that one of those can wait behind another. */
export const MAX_UNREAD_BYTES = 16 * 1024 * 1024;

const DEFAULT_IDLE_SECONDS = 3600;
const DEFAULT_MAX_SESSIONS = 100;

function countIn(env: Env, name: string): number | undefined {
  const text = envValue(env, name);
  if (text === undefined) return undefined;
  if (/^[1-9]\d*$/.test(text)) return Number(text);
  logForOperator(`${name} must be a whole number above 0.`);
  throw new HttpError(500, `SSE is not set up: ${name} is invalid. Tell the server's operator.`);
}

export const idleMsIn = (env: Env): number =>
  (countIn(env, "POSTERN_SSE_IDLE_SECONDS") ?? DEFAULT_IDLE_SECONDS) * 1000;

/** One of a caller's places for an open session: a lease that lasts as long as a session can. */
export interface Slot {
  limiter: string;
  /** The limiter's row. */
  row?: string;
  lease?: string;
}

/** As with the built-in limits of tools, a caller whose own limits are off is spared the default. */
export function maxSessionsOf({ rules }: Caller, env: Env): number | undefined {
  const byDefault = rules.rateLimit === "off" ? undefined : DEFAULT_MAX_SESSIONS;
  return countIn(env, "POSTERN_SSE_MAX_SESSIONS") ?? byDefault;
}

let localRunId: string | undefined;

/**
 * A rebuild under `postern dev` ends the streams and their objects at once, and leaves nobody to free
 * the slots. So each local run counts its own. A deploy restarts only the objects.
 */
const rowFor = (env: Env): string => (env.POSTERN_LOCAL ? (localRunId ??= randomId()) : "");

export async function takeSlot(callerId: string, maxSessions: number, env: Env): Promise<Slot> {
  const limiter = `sessions:${callerId}`;
  const row = rowFor(env);
  const params = { tool: row, forTool: { concurrency: maxSessions }, leaseMs: MAX_SESSION_MS };
  const admission = await askLimiter(env, limiter, async (stub) => stub.admit(params));
  if (!admission) throw new HttpError(503, "The rate limiter could not be reached. Try again shortly.");
  if (admission.status === "admitted") return { limiter, row, lease: admission.lease };
  throw new HttpError(
    429,
    `Too many open SSE sessions: the limit is ${maxSessions} for each caller. Close one, or use Streamable HTTP.`,
    { headers: { "Retry-After": "10" } },
  );
}

/** Whether the limiter was reached. */
export async function freeSlot({ limiter, row = "", lease }: Slot, env: Env): Promise<boolean> {
  const freed = await askLimiter(env, limiter, (stub) => stub.release(row, lease).then(() => true));
  return freed ?? false;
}
