import type { ObjectContext, RequestContext } from "../../runtime/core/context.ts";
import { problemEvent } from "../../runtime/core/events.ts";
import { HttpError } from "../../runtime/core/http-error.ts";
import { askLimiter } from "../../runtime/limits/ask.ts";
import { type Env, envValue } from "../../runtime/platform/env.ts";
import { randomId } from "../../runtime/platform/random-id.ts";

export const MAX_SESSION_MS = 86_400_000;
export const MAX_RUNNING_REQUESTS = 256;

const DEFAULT_IDLE_SECONDS = 3600;
const DEFAULT_MAX_SESSIONS = 100;

function countIn({ env, onEvent }: ObjectContext, name: string): number | undefined {
  const text = envValue(env, name);
  if (text === undefined) return undefined;
  if (/^[1-9]\d*$/.test(text)) return Number(text);
  onEvent(problemEvent(`${name} must be a whole number above 0.`));
  throw new HttpError(500, `SSE is not set up: ${name} is invalid. Tell the server's operator.`);
}

export const idleMsIn = (context: ObjectContext): number =>
  (countIn(context, "POSTERN_SSE_IDLE_SECONDS") ?? DEFAULT_IDLE_SECONDS) * 1000;

/** One of a caller's places for an open session: a lease that lasts as long as a session can. */
export interface Slot {
  limiter: string;
  /** The limiter's row. */
  row?: string;
  lease?: string;
}

/** As with the built-in limits of tools, a caller whose own limits are off is spared the default. */
export function maxSessionsOf(context: RequestContext): number | undefined {
  const byDefault = context.caller.rules.rateLimit === "off" ? undefined : DEFAULT_MAX_SESSIONS;
  return countIn(context, "POSTERN_SSE_MAX_SESSIONS") ?? byDefault;
}

let localRunId: string | undefined;

/**
 * A rebuild under `postern dev` ends the streams and their objects at once, and leaves nobody to free
 * the slots. So each local run counts its own. A deploy restarts only the objects.
 */
const rowFor = (env: Env): string => (env.POSTERN_LOCAL ? (localRunId ??= randomId()) : "");

export async function takeSlot(context: ObjectContext, callerId: string, maxSessions: number): Promise<Slot> {
  const limiter = `sessions:${callerId}`;
  const row = rowFor(context.env);
  const params = { tool: row, forTool: { concurrency: maxSessions }, leaseMs: MAX_SESSION_MS };
  const admission = await askLimiter(context, limiter, async (stub) => stub.admit(params));
  if (!admission) throw new HttpError(503, "The rate limiter could not be reached. Try again shortly.");
  if (admission.status === "admitted") return { limiter, row, lease: admission.lease };
  throw new HttpError(
    429,
    `Too many open SSE sessions: the limit is ${maxSessions} for each caller. Close one, or use Streamable HTTP.`,
    { headers: { "Retry-After": "10" } },
  );
}

/** Whether the limiter was reached. */
export async function freeSlot(context: ObjectContext, { limiter, row = "", lease }: Slot): Promise<boolean> {
  const freed = await askLimiter(context, limiter, (stub) => stub.release(row, lease).then(() => true));
  return freed ?? false;
}
