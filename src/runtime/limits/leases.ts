import type { RequestContext } from "../core/context.ts";
import { ToolError } from "../core/tool-error.ts";
import { BoundedMap } from "../platform/bounded-map.ts";
import { askLimiter } from "./ask.ts";
import type { AcquireParams, Admission } from "./limiter.ts";
import { reportRelease, safeToRepeat, takeReleases } from "./releases.ts";
import { noteRevocation } from "./revocation.ts";

export interface LimitRequest extends AcquireParams {
  /** The limiter's name. */
  object: string;
  /** Completes "... for <whose>" in a refusal. */
  whose: string;
}

type Limited = Extract<Admission, { status: "limited" }>;
type Admitted = Extract<Admission, { status: "admitted" }>;

/** Refusals that still hold, so that a model in a loop costs no Durable Object requests. */
const refusals = new BoundedMap<string, Limited & { until: number }>(5000);

const refusalKey = ({ object, tool }: LimitRequest, scope: Limited["scope"]) =>
  scope === "tool" ? `${object} ${tool}` : object;
const refusalKeys = (request: LimitRequest) => [refusalKey(request, "total"), refusalKey(request, "tool")];

const UNITS = { perMinute: "a minute", perDay: "a day", concurrency: "at once" };

function limited(request: LimitRequest, { scope, limit, allowed }: Limited, waitMs: number): ToolError {
  const whose = scope === "tool" ? "this tool" : request.whose;
  const seconds = Math.max(1, Math.ceil(waitMs / 1000));
  const count = (amount: number, noun: string) => `${amount} ${noun}${amount === 1 ? "" : "s"}`;
  return new ToolError(
    "limited",
    `Rate limit reached: ${count(allowed, "call")} ${UNITS[limit]} (${limit}) for ${whose}. Wait ${count(seconds, "second")}, then try again.`,
  );
}

/** Takes every request or none, and gives the function that ends their leases. */
export async function takeLeases(requests: LimitRequest[], context: RequestContext): Promise<() => void> {
  for (const request of requests) refuseFromMemory(request);

  const taken: [LimitRequest, Admitted][] = [];
  try {
    for (const request of requests) taken.push([request, await admit(request, context)]);
  } catch (error) {
    for (const [request, { lease, at }] of taken) release(request, context, lease, at);
    throw error;
  }
  return () => {
    for (const [request, { lease }] of taken) if (lease) release(request, context, lease);
  };
}

function refuseFromMemory(request: LimitRequest): void {
  for (const key of refusalKeys(request)) {
    const refusal = refusals.get(key);
    if (refusal && refusal.until > Date.now()) throw limited(request, refusal, refusal.until - Date.now());
  }
}

async function admit(request: LimitRequest, context: RequestContext): Promise<Admitted> {
  const { object, tool, total, forTool, leaseMs } = request;
  const askedAt = Date.now();
  const params: AcquireParams = { tool, total, forTool, leaseMs, releases: takeReleases(object) };
  const answer = await askLimiter(context, object, (limiter, isRetry) => {
    if (isRetry) params.releases = safeToRepeat(params.releases);
    return limiter.admitJson(JSON.stringify(params));
  });
  if (!answer) {
    // They were other calls' releases, and those calls' slots would stay taken.
    for (const release of safeToRepeat(params.releases)) reportRelease(object, release, context);
    throw new ToolError("unavailable", "The rate limiter could not be reached. Try again shortly.");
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
): void {
  // This makes room, so what was refused for want of it may now be admitted.
  for (const key of refusalKeys(request)) {
    if (refundAt !== undefined || refusals.get(key)?.limit === "concurrency") refusals.delete(key);
  }
  reportRelease(request.object, { tool: request.tool, lease, refundAt }, context);
}
