import { askObjectWithRetry } from "../core/ask-object.ts";
import type { Env } from "../platform/env.ts";
import type { Limiter } from "./limiter.ts";

/**
 * `ask` may be repeated. An admission whose answer was lost then counts twice, as it would if its caller
 * tried again, so a retry never lets more through than the limit.
 */
export function askLimiter<T>(
  env: Env,
  name: string,
  ask: (limiter: DurableObjectStub<Limiter>, isRetry: boolean) => Promise<T>,
): Promise<T | undefined> {
  return askObjectWithRetry((isRetry) => ask(env.LIMITER.getByName(name), isRetry));
}
