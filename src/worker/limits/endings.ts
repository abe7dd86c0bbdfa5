import type { Visit } from "../call/call.ts";
import { askLimiter } from "./ask.ts";
import type { Ending } from "./limiter.ts";

/** Short beside the time that an answer takes to reach its client, who may then call through another isolate. */
const LINGER_MS = 5;

const waiting = new Map<string, Ending[]>();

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
    await askLimiter(env, object, (limiter) => limiter.end(endings));
  };
  waitUntil(scheduler.wait(LINGER_MS).then(sendIfLeft));
}

/** What this isolate has yet to tell the limiter. */
export function takeEndings(object: string): Ending[] | undefined {
  const endings = waiting.get(object);
  waiting.delete(object);
  return endings;
}
