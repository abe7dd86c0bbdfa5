import { hashesOf } from "./records.ts";
import { sentIn } from "./request.ts";
import { countIn } from "./signals.ts";
import { type Page, stepFrom } from "./step.ts";
import { hashOf, type PagingState } from "./token.ts";
import { isAnyLeft, looksFull, verdictOn, withoutPageTotal } from "./verdict.ts";

const RECENT_REQUESTS = 3;

export interface Advance {
  /** How many records at the page's start were given before. */
  repeated: number;
  next: PagingState | "end" | "uncertain";
  /** Page 1 repeated the first page, so pages count from 1, and page 2 is the one to give. */
  wasProbe?: true;
}

/** What is new on a page, and what follows it. */
export function advance(answered: Page): Advance {
  const page = withoutPageTotal(answered);
  const { plan, state, signals, records = [] } = page;
  const step = stepFrom(page);
  if (state.pages === 0 && verdictOn(page, step, records.length) === "end")
    return { repeated: 0, next: "end" };

  const [firstPage, previousPage, previousId, ...requests] = state.hashes;
  const hashes = hashesOf(records, plan?.id);
  if (records.length > 0 && (hashes.page === firstPage || hashes.page === previousPage)) {
    const repeated = records.length;
    const isProbe = plan?.by === "page" && state.pages === 1 && countIn(sentIn(page.sent, plan.slot)) === 1;
    if (isProbe && step?.changes)
      return { repeated, next: { ...state, changes: step.changes }, wasProbe: true };
    // Some APIs answer a page past the end with the last or the first. Others ignore paging, and may have cut the list.
    const isCut =
      signals.hasMore ??
      isAnyLeft(page, state.seen) ??
      (step?.isNamed || (state.pages === 1 && looksFull(page)));
    return { repeated, next: isCut ? "uncertain" : "end" };
  }

  // An inclusive cursor, an offset that counts from 1, or a record added meanwhile gives the last one again.
  const repeated = hashes.firstId !== undefined && hashes.firstId === previousId ? 1 : 0;
  const seen = state.seen + records.length - repeated;
  const verdict = verdictOn(page, step, seen);
  if (verdict !== "more" || !step?.changes)
    return { repeated, next: verdict === "end" ? "end" : "uncertain" };

  const [request, nextRequest] = [hashOf(state.changes), hashOf(step.changes)];
  if (nextRequest === request) {
    const isStuck = signals.hasMore ?? isAnyLeft(page, seen) ?? (step.isNamed && looksFull(page));
    return { repeated, next: isStuck ? "uncertain" : "end" };
  }
  if (requests.includes(nextRequest)) return { repeated, next: "uncertain" };

  // Brent's method: a request kept from each power of two shows up a loop of any length.
  const [checkpoint = request, ...recent] = requests;
  const isPowerOfTwo = (state.pages & (state.pages - 1)) === 0;
  const trail = [isPowerOfTwo ? request : checkpoint, ...[...recent, request].slice(-RECENT_REQUESTS)];
  return {
    repeated,
    next: {
      changes: step.changes,
      pages: state.pages + 1,
      seen,
      empties: page.records?.length === 0 ? state.empties + 1 : 0,
      total: signals.total ?? 0,
      wasNamed: step.isNamed || (!step.isCounted && signals.cursor !== undefined),
      hashes: [
        firstPage ?? hashes.page,
        hashes.page,
        hashes.lastId ?? 0,
        ...(step.isCounted || state.pages === 0 ? [] : trail),
      ],
    },
  };
}
