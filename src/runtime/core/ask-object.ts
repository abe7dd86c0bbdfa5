import type { ObjectContext } from "./context.ts";
import { faultEvent } from "./events.ts";
import { startTimer } from "./timer.ts";

const OBJECT_TIMEOUT_MS = 5000;
const RETRY_DELAYS_MS = [20, 200];

/** A Durable Object's answer, or undefined if it fails or is slow. Callers then refuse, never wave through. */
export async function askObject<T>(context: ObjectContext, ask: () => Promise<T>): Promise<T | undefined> {
  const { promise: timedOut, resolve } = Promise.withResolvers<undefined>();
  const timer = startTimer(context, () => resolve(undefined), OBJECT_TIMEOUT_MS);
  try {
    return await Promise.race([ask(), timedOut]);
  } catch (error) {
    context.onEvent(faultEvent(error));
    return undefined;
  } finally {
    clearTimeout(timer);
  }
}

/**
 * `askObject`, repeated after an error that the runtime marks as passing, such as a restart for a deploy.
 * The failed attempt may have taken effect, so `ask` must be safe to repeat. It must also get a new stub
 * each time, because one that has failed stays broken.
 */
export function askObjectWithRetry<T>(
  context: ObjectContext,
  ask: (isRetry: boolean) => Promise<T>,
): Promise<T | undefined> {
  return askObject(context, async () => {
    for (let attempt = 0; ; attempt++) {
      try {
        return await ask(attempt > 0);
      } catch (error) {
        const { retryable, overloaded } = error as { retryable?: boolean; overloaded?: boolean };
        const delayMs = RETRY_DELAYS_MS[attempt];
        if (!retryable || overloaded || delayMs === undefined) throw error;
        await scheduler.wait(delayMs);
      }
    }
  });
}
