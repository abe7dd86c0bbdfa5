import type { Provider } from "../../catalog/settings.ts";
import { own } from "../../formats/json/objects.ts";
import type { Caller } from "../../runtime/core/caller.ts";
import type { Claims } from "../../runtime/oauth-client/tokens.ts";
import { sha256 } from "../../runtime/platform/digest.ts";
import type { Env } from "../../runtime/platform/env.ts";
import { escapeSubject, isExact, MAX_SUBJECT_LENGTH, rulesWithClaims, unfitClaim } from "./claims.ts";
import { holdsNowAndHere } from "./in-force.ts";

export const PERSON_PREFIX = "person:";

/** An email can pass to someone else, so only the issuer and subject say who a person is. */
export const personId = async (issuer: string, subject: string): Promise<string> =>
  PERSON_PREFIX + (await sha256(JSON.stringify([issuer, subject]))).slice(0, 32);

/** The first entry that fits gives a person's rules, and the first approver's entry what they may approve. */
export function personWithClaims(
  env: Env,
  provider: Provider,
  id: string,
  claims: Claims,
): Caller | undefined {
  // At some providers anyone may write any address into their profile.
  const valueOf = (name: string) =>
    name === "email" && String(claims.email_verified) !== "true" ? undefined : own(claims, name);
  const fitting = provider.people.filter(
    (entry) => holdsNowAndHere(entry.rules, env) && unfitClaim(entry, valueOf) === undefined,
  );
  const approving = fitting.find(({ rules }) => rules.approver);
  const entry = fitting.find(({ rules }) => !rules.approver) ?? approving;
  if (!entry) return undefined;

  const named = valueOf(provider.nameClaim);
  const label = isExact(named) && String(named).length <= MAX_SUBJECT_LENGTH ? named : claims.sub;
  const name = `${provider.name}:${escapeSubject(String(label))}`;
  return { id, name, rules: rulesWithClaims(entry, valueOf), approves: approving?.rules, role: "person" };
}
