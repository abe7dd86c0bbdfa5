import type { ObjectContext } from "../core/context.ts";
import { HttpError } from "../core/http-error.ts";
import { BoundedMap } from "../platform/bounded-map.ts";
import { askLimiter } from "./ask.ts";

/** How long an isolate trusts that a key stands, and so how long a revocation takes to reach it. */
const TRUST_MS = 5000;

const standsUntil = new BoundedMap<string, number>(5000);
const revoked = new Set<string>();

export async function isRevoked(context: ObjectContext, callerId: string): Promise<boolean> {
  const askedAt = Date.now();
  if (!revoked.has(callerId) && askedAt >= (standsUntil.get(callerId) ?? 0)) {
    const answer = await askLimiter(context, callerId, (limiter) => limiter.isRevoked());
    if (answer === undefined) throw new HttpError(503, "The key could not be checked. Try again shortly.");
    noteRevocation(callerId, answer, askedAt);
  }
  return revoked.has(callerId);
}

/** Every admission answers this too, which spares a busy key the question. */
export function noteRevocation(callerId: string, isGone: boolean, askedAt: number): void {
  if (isGone) revoked.add(callerId);
  else standsUntil.set(callerId, askedAt + TRUST_MS);
}

export async function revoke(context: ObjectContext, callerId: string): Promise<void> {
  const done = await askLimiter(context, callerId, (limiter) => limiter.revoke());
  if (!done) throw new HttpError(503, "The key could not be revoked. Try again shortly.");
  revoked.add(callerId);
}
