import type { Rules } from "../../catalog/settings.ts";
import { type Env, envValue } from "../../runtime/platform/env.ts";
import type { Caller } from "../../runtime/core/caller.ts";
import { isRevoked } from "../../runtime/limits/revocation.ts";

export function holdsNowAndHere({ expires, environments }: Rules, env: Env): boolean {
  if (expires !== undefined && Date.now() >= expires) return false;
  return !environments || environments.includes(envValue(env, "POSTERN_ENVIRONMENT") ?? "");
}

export async function ifInForce(caller: Caller | undefined, env: Env): Promise<Caller | undefined> {
  if (!caller || !holdsNowAndHere(caller.rules, env)) return undefined;
  return caller.standing === "key" && (await isRevoked(caller.id, env)) ? undefined : caller;
}
