import { noteRevocation } from "../access/revocation.ts";
import { BoundedMap } from "../bounded-map.ts";
import type { Visit } from "../call/call.ts";
import { Failure } from "../call/failure.ts";
import { askLimiter } from "./ask.ts";
import { reportEnding, safeToRepeat, takeEndings } from "./endings.ts";
import type { Admission, Application } from "./limiter.ts";

export interface Claim extends Application {
  /** The limiter's name. */
  object: string;
  /** Completes "... for <whose>" in a refusal. */
  whose: string;
}

type Limited = Extract<Admission, { status: "limited" }>;
type Admitted = Extract<Admission, { status: "admitted" }>;

/** Refusals that still hold, so that a model in a loop costs no Durable Object requests. */
const refusals = new BoundedMap<string, Limited & { until: number }>(5000);

const refusalKey = ({ object, tool }: Claim, scope: Limited["scope"]) =>
  scope === "tool" ? `${object} ${tool}` : object;
const refusalKeys = (claim: Claim) => [refusalKey(claim, "total"), refusalKey(claim, "tool")];

const UNITS = { perMinute: "a minute", perDay: "a day", concurrency: "at once" };

function limited(claim: Claim, { scope, limit, allowed }: Limited, waitMs: number): Failure {
  const whose = scope === "tool" ? "this tool" : claim.whose;
  const seconds = Math.max(1, Math.ceil(waitMs / 1000));
  const count = (amount: number, noun: string) => `${amount} ${noun}${amount === 1 ? "" : "s"}`;
  return new Failure(
    "limited",
    `Rate limit reached: ${count(allowed, "call")} ${UNITS[limit]} (${limit}) for ${whose}. Wait ${count(seconds, "second")}, then try again.`,
  );
}

/** Takes every claim or none, and gives the function that ends their leases. */
export async function takeLeases(claims: Claim[], visit: Visit): Promise<() => void> {
  for (const claim of claims) refuseFromMemory(claim);

  const taken: [Claim, Admitted][] = [];
  try {
    for (const claim of claims) taken.push([claim, await admit(claim, visit)]);
  } catch (error) {
    for (const [claim, { lease, at }] of taken) release(claim, visit, lease, at);
    throw error;
  }
  return () => {
    for (const [claim, { lease }] of taken) if (lease) release(claim, visit, lease);
  };
}

function refuseFromMemory(claim: Claim): void {
  for (const key of refusalKeys(claim)) {
    const refusal = refusals.get(key);
    if (refusal && refusal.until > Date.now()) throw limited(claim, refusal, refusal.until - Date.now());
  }
}

async function admit(claim: Claim, visit: Visit): Promise<Admitted> {
  const { object, tool, total, forTool, leaseMs } = claim;
  const askedAt = Date.now();
  const application: Application = { tool, total, forTool, leaseMs, endings: takeEndings(object) };
  const answer = await askLimiter(visit.env, object, (limiter, isRetry) => {
    if (isRetry) application.endings = safeToRepeat(application.endings);
    return limiter.admitJson(JSON.stringify(application));
  });
  if (!answer) {
    // They were other calls' releases, and those calls' slots would stay taken.
    for (const ending of safeToRepeat(application.endings)) reportEnding(object, ending, visit);
    throw new Failure("unavailable", "The rate limiter could not be reached. Try again shortly.");
  }

  const admission = JSON.parse(answer) as Admission;
  noteRevocation(object, admission.status === "revoked", askedAt);
  if (admission.status === "revoked") throw new Failure("refused", "This key has been revoked.");
  if (admission.status === "admitted") return admission;
  refusals.set(refusalKey(claim, admission.scope), { ...admission, until: askedAt + admission.retryInMs });
  throw limited(claim, admission, admission.retryInMs);
}

function release(claim: Claim, visit: Visit, lease: string | undefined, refundAt?: number): void {
  // This makes room, so what was refused for want of it may now be admitted.
  for (const key of refusalKeys(claim)) {
    if (refundAt !== undefined || refusals.get(key)?.limit === "concurrency") refusals.delete(key);
  }
  reportEnding(claim.object, { tool: claim.tool, lease, refundAt }, visit);
}
