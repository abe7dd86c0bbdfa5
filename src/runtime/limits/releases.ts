import { droppedEntry, type EndedCall } from "../activity/model/entry.ts";
import type { RequestContext } from "../core/context.ts";
import { startTimer } from "../core/timer.ts";
import { BoundedMap } from "../platform/bounded-map.ts";
import { askLimiter } from "./ask.ts";
import type { Release } from "./limiter.ts";

/** Shorter than an answer takes to reach its client, whose next call may go to another isolate. */
const RELEASE_DELAY_MS = 5;
/** For a call that only has to be logged. While they keep coming, they are sent at the longer interval. */
const LOG_DELAY_MS = 100;
const LOG_INTERVAL_MS = 2000;
/** A batch that is this late has lost the request that was to send it. */
const OVERDUE_MS = 1000;
const MAX_BATCH = 1000;

interface Batch {
  releases: Release[];
  dueAt: number;
  /** Counts the calls that did not fit. */
  dropped?: EndedCall;
}

const waiting = new Map<string, Batch>();
const lastSentAt = new BoundedMap<string, number>(5000);
/** What a limiter could not be told. The next request to it carries that along. */
const undelivered = new BoundedMap<string, Release[]>(1000);

/** Releasing a lease twice does no harm, but a second refund would let an extra call through. */
export const safeToRepeat = (releases: Release[] = []): Release[] =>
  releases.map((release) =>
    "entry" in release ? { ...release, isRepeat: true } : { ...release, refundAt: undefined },
  );

/**
 * Tells a limiter that a call has ended. It waits a moment first, so that the key's next call can carry the
 * release along: a busy key then costs one Durable Object request and one row write a call, not two.
 */
export function reportRelease(object: string, release: Release, context: RequestContext): void {
  batchFor(object, RELEASE_DELAY_MS, context).releases.push(release);
}

/** Logs a call. It rides on a release or an admission if there is one, and a flood costs a request in two seconds. */
export function reportEnding(object: string, ending: EndedCall, context: RequestContext): void {
  if (ending.wasBegun) return reportRelease(object, ending, context);
  const untilNext = (lastSentAt.get(object) ?? 0) + LOG_INTERVAL_MS - Date.now();
  const batch = batchFor(object, Math.max(LOG_DELAY_MS, untilNext), context);
  if (!ending.isUnsent || batch.releases.length < MAX_BATCH) {
    if (batch.releases.push(ending) === 2 * MAX_BATCH) batchFor(object, 0, context);
    return;
  }
  if (!batch.dropped) batch.releases.push((batch.dropped = { entry: droppedEntry(ending.entry, 0) }));
  batch.dropped.entry.count = (batch.dropped.entry.count ?? 0) + 1;
}

/** Takes back what a failed admission was carrying. */
export function returnReleases(object: string, releases: Release[], context: RequestContext): void {
  if (releases.length > 0)
    batchFor(object, RELEASE_DELAY_MS, context).releases.push(...safeToRepeat(releases));
}

/** The object's batch, which will be sent within `delayMs`. */
function batchFor(object: string, delayMs: number, context: RequestContext): Batch {
  const now = Date.now();
  const batch = waiting.get(object) ?? { releases: [], dueAt: Infinity };
  if (batch.dueAt <= now + delayMs && batch.dueAt > now - OVERDUE_MS) return batch;
  batch.dueAt = now + delayMs;
  waiting.set(object, batch);
  const sendIfLeft = () => (waiting.get(object) === batch ? send(object, context) : undefined);
  context.waitUntil(new Promise<void>((resolve) => startTimer(context, resolve, delayMs)).then(sendIfLeft));
  return batch;
}

async function send(object: string, context: RequestContext): Promise<void> {
  const releases = takeReleases(object);
  lastSentAt.set(object, Date.now());
  const isDelivered = await askLimiter(context, object, (limiter, isRetry) =>
    limiter.end(JSON.stringify(isRetry ? safeToRepeat(releases) : releases)).then(() => true),
  );
  if (!isDelivered)
    undelivered.set(object, bounded([...(undelivered.get(object) ?? []), ...safeToRepeat(releases)]));
}

/** While a limiter is down, calls that only have to be logged must not fill the isolate's memory. */
function bounded(releases: Release[]): Release[] {
  const isOnlyLogged = (release: Release): release is EndedCall => "entry" in release && !release.wasBegun;
  const logged = releases.filter(isOnlyLogged);
  const excess = logged.splice(MAX_BATCH).map(({ entry }) => entry);
  if (!excess[0]) return releases;
  const count = excess.reduce((sum, entry) => sum + (entry.count ?? 1), 0);
  const entry = droppedEntry(excess[0], count, "The log could not be reached.");
  return [...releases.filter((release) => !isOnlyLogged(release)), ...logged, { entry }];
}

/** What this isolate has yet to tell the limiter. */
export function takeReleases(object: string): Release[] {
  const releases = [...(undelivered.get(object) ?? []), ...(waiting.get(object)?.releases ?? [])];
  undelivered.delete(object);
  waiting.delete(object);
  return releases;
}
