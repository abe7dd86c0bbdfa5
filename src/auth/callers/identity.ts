import { signedInPerson } from "../../runtime/accounts/signed-in-person.ts";
import type { Caller } from "../../runtime/core/caller.ts";
import type { WorkerContext } from "../../runtime/core/context.ts";
import { ifInForce } from "./in-force.ts";
import { callerWithKeyHash } from "./keys.ts";
import { personWithClaims } from "./person.ts";

/** What an OAuth grant or a browser's session remembers of who proved themselves. It holds no rules. */
export type Identity = { keyHash: string } | { person: string; epoch: string };

/** The caller as the present rules see them, if their key or sign-in still stands. */
export async function callerWithIdentity(
  context: WorkerContext,
  identity: Identity,
): Promise<Caller | undefined> {
  if ("keyHash" in identity) return ifInForce(context, await callerWithKeyHash(context, identity.keyHash));
  const person = await signedInPerson(context, identity.person);
  if (person?.epoch !== identity.epoch) return undefined;
  const provider = context.catalog.settings.providers.find(({ issuer }) => issuer === person.issuer);
  return provider && personWithClaims(context.env, provider, identity.person, person.claims);
}
