import { hashesOf } from "./records.ts";
import { sentIn } from "./request.ts";
import { countIn } from "./signals.ts";
import { type Page, stepFrom } from "./step.ts";
import { hashOf, type PagingState } from "./token.ts";
import { isAnyLeft, looksFull, verdictOn } from "./verdict.ts";

const RECENT_REQUESTS = 3;

export interface Advance {
  /** How many records at the page's start were given before. */
  repeated: number;
  next: PagingState | "end" | "uncertain";
  /** The page was the first again, under its number. The one that was wanted is the next. */
  wasProbe?: true;
}

/** What is new on a page, and what follows it. */
export function advance(page: Page): Advance {
  const { plan, position, signals, records = [] } = page;
  const step = stepFrom(page);
  if (position.pages === 0 && verdictOn(page, step, records.length) === "end")
    return { repeated: 0, next: "end" };

  const [firstPage, previousPage, previousId, ...requests] = position.hashes;
  const hashes = hashesOf(records, plan?.id);
  if (records.length > 0 && (hashes.page === firstPage || hashes.page === previousPage)) {
    const repeated = records.length;
    const isProbe =
      plan?.by === "page" && position.pages === 1 && countIn(sentIn(page.sent, plan.slot)) === 1;
    if (isProbe && step?.changes)
      return { repeated, next: { ...position, changes: step.changes }, wasProbe: true };
    // Some APIs answer a page past the end with the last or the first. Others ignore paging, and may have cut the list.
    const isCut =
      signals.hasMore ??
      isAnyLeft(page, position.seen) ??
      (step?.isNamed || (position.pages === 1 && looksFull(page)));
    return { repeated, next: isCut ? "uncertain" : "end" };
  }

  // An inclusive cursor, an offset that counts from 1, or a record added meanwhile gives the last one again.
  const repeated = hashes.firstId !== undefined && hashes.firstId === previousId ? 1 : 0;
  const seen = position.seen + records.length - repeated;
  const verdict = verdictOn(page, step, seen);
  if (verdict !== "more" || !step?.changes)
    return { repeated, next: verdict === "end" ? "end" : "uncertain" };

  const [request, nextRequest] = [hashOf(position.changes), hashOf(step.changes)];
  if (nextRequest === request) {
    const isStuck = signals.hasMore ?? isAnyLeft(page, seen) ?? (step.isNamed && looksFull(page));
    return { repeated, next: isStuck ? "uncertain" : "end" };
  }
  if (requests.includes(nextRequest)) return { repeated, next: "uncertain" };

  // Brent's method: a request kept from each power of two shows up a loop of any length.
  const [checkpoint = request, ...recent] = requests;
  const isPowerOfTwo = (position.pages & (position.pages - 1)) === 0;
  const trail = [isPowerOfTwo ? request : checkpoint, ...[...recent, request].slice(-RECENT_REQUESTS)];
  return {
    repeated,
    next: {
      changes: step.changes,
      pages: position.pages + 1,
      seen,
      empties: page.records?.length === 0 ? position.empties + 1 : 0,
      total: signals.total ?? 0,
      wasNamed: step.isNamed || (!step.isCounted && signals.cursor !== undefined),
      hashes: [
        firstPage ?? hashes.page,
        hashes.page,
        hashes.lastId ?? 0,
        ...(step.isCounted || position.pages === 0 ? [] : trail),
      ],
    },
  };
}
