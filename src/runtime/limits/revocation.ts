import type { ObjectContext } from "../core/context.ts";
import { HttpError } from "../core/http-error.ts";
import { BoundedMap } from "../platform/bounded-map.ts";
import { askLimiter } from "./ask.ts";

/** How long an isolate takes a key to be unrevoked without asking again, and so how long a revocation takes to reach it. */
const TRUST_MS = 5000;

const validUntil = new BoundedMap<string, number>(5000);
const revoked = new Set<string>();

export async function isRevoked(context: ObjectContext, callerId: string): Promise<boolean> {
  const askedAt = Date.now();
  if (!revoked.has(callerId) && askedAt >= (validUntil.get(callerId) ?? 0)) {
    const answer = await askLimiter(context, callerId, (limiter) => limiter.isRevoked());
    if (answer === undefined) throw new HttpError(503, "The key could not be checked. Try again shortly.");
    noteRevocation(callerId, answer, askedAt);
  }
  return revoked.has(callerId);
}

/** The limiter's answer to each call also says whether the key is revoked, so a busy key needs no extra check. */
export function noteRevocation(callerId: string, isRevokedNow: boolean, askedAt: number): void {
  if (isRevokedNow) revoked.add(callerId);
  else validUntil.set(callerId, askedAt + TRUST_MS);
}

export async function revoke(context: ObjectContext, callerId: string): Promise<void> {
  const done = await askLimiter(context, callerId, (limiter) => limiter.revoke());
  if (!done) throw new HttpError(503, "The key could not be revoked. Try again shortly.");
  revoked.add(callerId);
}
