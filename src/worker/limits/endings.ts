import { BoundedMap } from "../bounded-map.ts";
import type { Visit } from "../call/call.ts";
import { askLimiter } from "./ask.ts";
import type { Ending } from "./limiter.ts";

/** Short beside the time that an answer takes to reach its client, who may then call through another isolate. */
const LINGER_MS = 5;

const waiting = new Map<string, Ending[]>();
/** What a limiter could not be told. The next admission carries it. */
const undelivered = new BoundedMap<string, Ending[]>(1000);

/** Ending a lease twice does no harm, but a second refund would let an extra call through. */
export const safeToRepeat = (endings: Ending[] = []): Ending[] =>
  endings.flatMap(({ tool, lease }) => (lease ? { tool, lease } : []));

/**
 * Tells a limiter that a call has ended. The news lingers a moment for the next admission to carry it, so
 * a busy key costs one Durable Object request and one row write a call, not two.
 */
export function reportEnding(object: string, ending: Ending, { env, waitUntil }: Visit): void {
  const earlier = waiting.get(object);
  if (earlier) return void earlier.push(ending);

  const endings = [ending];
  waiting.set(object, endings);
  const sendIfLeft = async () => {
    if (waiting.get(object) !== endings) return;
    waiting.delete(object);
    const isDelivered = await askLimiter(env, object, (limiter, isRetry) =>
      limiter.end(isRetry ? safeToRepeat(endings) : endings).then(() => true),
    );
    if (!isDelivered) undelivered.remember(object, () => []).push(...safeToRepeat(endings));
  };
  waitUntil(scheduler.wait(LINGER_MS).then(sendIfLeft));
}

/** What this isolate has yet to tell the limiter. */
export function takeEndings(object: string): Ending[] {
  const endings = [...(undelivered.get(object) ?? []), ...(waiting.get(object) ?? [])];
  undelivered.delete(object);
  waiting.delete(object);
  return endings;
}
