import type { Rules } from "../../catalog/settings.ts";
import { signedInPerson } from "../../runtime/accounts/signed-in-person.ts";
import type { Caller } from "../../runtime/core/caller.ts";
import type { ObjectContext } from "../../runtime/core/context.ts";
import { isRevoked } from "../../runtime/limits/revocation.ts";
import { type Env, envValue } from "../../runtime/platform/env.ts";

export function holdsNowAndHere({ expires, environments }: Rules, env: Env): boolean {
  if (expires !== undefined && Date.now() >= expires) return false;
  return !environments || environments.includes(envValue(env, "POSTERN_ENVIRONMENT") ?? "");
}

export async function ifInForce(
  context: ObjectContext,
  caller: Caller | undefined,
): Promise<Caller | undefined> {
  if (!caller || !holdsNowAndHere(caller.rules, context.env)) return undefined;
  if (caller.role === "person") return (await signedInPerson(context, caller.id)) && caller;
  return caller.role === "key" && (await isRevoked(context, caller.id)) ? undefined : caller;
}
