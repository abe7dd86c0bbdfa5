import { askObjectWithRetry } from "../core/ask-object.ts";
import type { ObjectContext } from "../core/context.ts";
import type { Limiter } from "./limiter.ts";

/**
 * `ask` may be repeated. An admission whose answer was lost then counts twice, as it would if its caller
 * tried again, so a retry never lets more through than the limit.
 */
export function askLimiter<T>(
  context: ObjectContext,
  name: string,
  ask: (limiter: DurableObjectStub<Limiter>, isRetry: boolean) => Promise<T>,
): Promise<T | undefined> {
  const limiters = context.env.LIMITER as unknown as DurableObjectNamespace<Limiter>;
  return askObjectWithRetry(context, (isRetry) => ask(limiters.getByName(name), isRetry));
}
