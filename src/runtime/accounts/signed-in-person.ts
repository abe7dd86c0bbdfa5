import type { ObjectContext } from "../core/context.ts";
import { HttpError } from "../core/http-error.ts";
import { BoundedMap } from "../platform/bounded-map.ts";
import { askAccount } from "./ask.ts";
import { forgetCredentials } from "./connections.ts";
import type { Person } from "./sign-in-store.ts";

/** How long an isolate trusts a sign-in without asking again, and so how long a revocation takes to reach it. */
const TRUST_MS = 5000;

const trusted = new BoundedMap<string, { person?: Person; until: number }>(2000);

/** The person of this id, while their sign-in stands. */
export async function signedInPerson(context: ObjectContext, id: string): Promise<Person | undefined> {
  const askedAt = Date.now();
  // If the person is forgotten while we wait, the answer lands in an entry that nobody reads.
  const entry = trusted.remember(id, () => ({ until: 0 }));
  if (askedAt < entry.until) return entry.person;
  const person = await askAccount(context, id, "person");
  if (person === "unavailable")
    throw new HttpError(503, "The sign-in provider could not be reached. Try again shortly.");
  if (person === "none") return undefined;
  return Object.assign(entry, { person, until: Math.min(askedAt + TRUST_MS, person.dueAt) }).person;
}

/** After a change to an account, this isolate asks again. */
export function forgetAccount(id: string): void {
  trusted.delete(id);
  forgetCredentials(id);
}
