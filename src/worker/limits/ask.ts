import { askObject } from "../ask-object.ts";
import type { Env } from "../env.ts";
import type { Limiter } from "./limiter.ts";

export function askLimiter<T>(
  env: Env,
  name: string,
  ask: (limiter: DurableObjectStub<Limiter>) => Promise<T>,
): Promise<T | undefined> {
  return askObject(() => ask(env.LIMITER.getByName(name)));
}
