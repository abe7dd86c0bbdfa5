import type { RequestContext } from "../core/context.ts";
import { BoundedMap } from "../platform/bounded-map.ts";
import { askLimiter } from "./ask.ts";
import type { Release } from "./limiter.ts";

/** Shorter than an answer takes to reach its client, whose next call may go to another isolate. */
const BATCH_DELAY_MS = 5;

const waiting = new Map<string, Release[]>();
/** What a limiter could not be told. The next admission carries it. */
const undelivered = new BoundedMap<string, Release[]>(1000);

/** Release a lease twice does no harm, but a second refund would let an extra call through. */
export const safeToRepeat = (releases: Release[] = []): Release[] =>
  releases.flatMap(({ tool, lease }) => (lease ? { tool, lease } : []));

/**
 * Tells a limiter that a call has ended. It waits a moment first, so that the key's next call can carry the
 * release along: a busy key then costs one Durable Object request and one row write a call, not two.
 */
export function reportRelease(object: string, release: Release, context: RequestContext): void {
  const earlier = waiting.get(object);
  if (earlier) return void earlier.push(release);

  const releases = [release];
  waiting.set(object, releases);
  const sendIfLeft = async () => {
    if (waiting.get(object) !== releases) return;
    waiting.delete(object);
    const isDelivered = await askLimiter(context, object, (limiter, isRetry) =>
      limiter.end(isRetry ? safeToRepeat(releases) : releases).then(() => true),
    );
    if (!isDelivered) undelivered.remember(object, () => []).push(...safeToRepeat(releases));
  };
  context.waitUntil(scheduler.wait(BATCH_DELAY_MS).then(sendIfLeft));
}

/** What this isolate has yet to tell the limiter. */
export function takeReleases(object: string): Release[] {
  const releases = [...(undelivered.get(object) ?? []), ...(waiting.get(object) ?? [])];
  undelivered.delete(object);
  waiting.delete(object);
  return releases;
}
