import type { RequestContext } from "../core/context.ts";
import { ToolError } from "../core/tool-error.ts";
import { BoundedMap } from "../platform/bounded-map.ts";
import { askLimiter } from "./ask.ts";
import type { Settlement } from "./counts.ts";
import type { AcquireParams, Admission } from "./limiter.ts";
import { reportRelease, returnReleases, safeToRepeat, takeReleases } from "./releases.ts";
import { noteRevocation } from "./revocation.ts";
import { countsTokens } from "./tokens.ts";

export interface LimitRequest extends AcquireParams {
  /** The limiter's name. */
  object: string;
  /** Completes "... for <whose>" in a refusal. */
  whose: string;
}

/** A refusal that ends as soon as another call does. */
export class Busy extends ToolError {}

type Limited = Extract<Admission, { status: "limited" }>;
type Admitted = Extract<Admission, { status: "admitted" }>;

/** Refusals that still hold, so that a model in a loop costs no Durable Object requests. */
const refusals = new BoundedMap<string, Limited & { until: number }>(5000);

const refusalKey = ({ object, tool }: LimitRequest, scope: Limited["scope"]) =>
  scope === "tool" ? `${object} ${tool}` : object;
const refusalKeys = (request: LimitRequest) => [refusalKey(request, "total"), refusalKey(request, "tool")];

const UNITS = {
  perMinute: ["call", "a minute"],
  perDay: ["call", "a day"],
  concurrency: ["call", "at once"],
  tokensPerMinute: ["token", "of results a minute"],
  tokensPerDay: ["token", "of results a day"],
} as const;

function limited(request: LimitRequest, { scope, limit, allowed }: Limited, waitMs: number): ToolError {
  const whose = scope === "tool" ? "this tool" : request.whose;
  const seconds = Math.max(1, Math.ceil(waitMs / 1000));
  // Not `counted`, which groups digits: programs read the wait out of this message.
  const count = (amount: number, noun: string) => `${amount} ${noun}${amount === 1 ? "" : "s"}`;
  const [noun, span] = UNITS[limit];
  const detail = `Rate limit reached: ${count(allowed, noun)} ${span} (${limit}) for ${whose}.`;
  const Refusal = limit === "concurrency" ? Busy : ToolError;
  const error = new Refusal("limited", `${detail} Wait ${count(seconds, "second")}, then try again.`);
  return Object.assign(error, { detail: detail.replace("for you", "for this caller") });
}

/** Takes every request or none, and gives the function that ends their leases. That gives those that count tokens. */
export async function takeLeases(
  requests: LimitRequest[],
  context: RequestContext,
): Promise<() => Settlement[]> {
  for (const request of requests) refuseFromMemory(request);

  const taken: [LimitRequest, Admitted][] = [];
  try {
    for (const request of requests) taken.push([request, await admit(request, context)]);
  } catch (error) {
    for (const [request, { lease, at }] of taken) release(request, context, lease, at);
    throw error;
  }
  return () =>
    taken.flatMap(([request, { lease }]) => {
      const isCharged = countsTokens(request.total) || countsTokens(request.forTool);
      const settlement = lease || isCharged ? release(request, context, lease) : undefined;
      return settlement && isCharged ? settlement : [];
    });
}

function refuseFromMemory(request: LimitRequest): void {
  for (const key of refusalKeys(request)) {
    const refusal = refusals.get(key);
    if (refusal && refusal.until > Date.now()) throw limited(request, refusal, refusal.until - Date.now());
  }
}

async function admit(request: LimitRequest, context: RequestContext): Promise<Admitted> {
  const { object, tool, total, forTool, leaseMs, write } = request;
  const askedAt = Date.now();
  const params: AcquireParams = { tool, total, forTool, leaseMs, write, releases: takeReleases(object) };
  const answer = await askLimiter(context, object, (limiter, isRetry) => {
    if (isRetry) params.releases = safeToRepeat(params.releases);
    return limiter.admitJson(JSON.stringify(params));
  });
  if (!answer) {
    // They were other calls' releases, and those calls' slots would stay taken.
    returnReleases(object, params.releases ?? [], context);
    const what = total || forTool ? "rate limiter" : "activity log";
    throw new ToolError("unavailable", `The ${what} could not be reached. Try again shortly.`);
  }

  const admission = JSON.parse(answer) as Admission;
  noteRevocation(object, admission.status === "revoked", askedAt);
  if (admission.status === "revoked") throw new ToolError("refused", "This key has been revoked.");
  if (admission.status === "admitted") return admission;
  refusals.set(refusalKey(request, admission.scope), { ...admission, until: askedAt + admission.retryInMs });
  throw limited(request, admission, admission.retryInMs);
}

function release(
  request: LimitRequest,
  context: RequestContext,
  lease: string | undefined,
  refundAt?: number,
): Settlement {
  // This makes room, so what was refused for want of it may now be admitted.
  for (const key of refusalKeys(request)) {
    if (refundAt !== undefined || refusals.get(key)?.limit === "concurrency") refusals.delete(key);
  }
  const settlement = { tool: request.tool, lease, refundAt };
  reportRelease(request.object, settlement, context);
  return settlement;
}
