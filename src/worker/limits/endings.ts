import type { Visit } from "../call/call.ts";
import { askLimiter } from "./ask.ts";
import type { Ending } from "./limiter.ts";

/** Short beside the time that an answer takes to reach its client, who may then call through another isolate. */
const LINGER_MS = 5;

const waiting = new Map<string, { endings: Ending[]; dueAt: number }>();

/**
 * Tells a limiter that a call has ended. The news lingers a moment for the next admission to carry it, so
 * a busy key costs one Durable Object request and one row write a call, not two.
 */
export function reportEnding(object: string, ending: Ending, { env, waitUntil }: Visit): void {
  const news = waiting.get(object) ?? { endings: [], dueAt: 0 };
  waiting.set(object, news);
  news.endings.push(ending);
  // By the clock rather than a flag, because a request that is killed takes its timer with it.
  if (Date.now() < news.dueAt) return;
  news.dueAt = Date.now() + LINGER_MS;

  const send = async () => {
    await scheduler.wait(LINGER_MS);
    const endings = takeEndings(object);
    waiting.delete(object);
    if (endings.length > 0) await askLimiter(env, object, (limiter) => limiter.end(endings));
  };
  waitUntil(send());
}

/** What this isolate has yet to tell the limiter. */
export const takeEndings = (object: string): Ending[] => waiting.get(object)?.endings.splice(0) ?? [];
