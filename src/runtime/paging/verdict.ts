import { isPosition } from "../../policy/paging-names.ts";
import { sentIn } from "./request.ts";
import { countIn } from "./signals.ts";
import { type Page, pageNumberOf, type Step } from "./step.ts";

/** A filtered scan may give empty pages before its end, but a feed gives them for ever. */
const MAX_EMPTY_PAGES = 20;

export type Verdict = "end" | "more" | "uncertain";

const sizeSent = ({ plan, sent }: Page): number | undefined => countIn(sentIn(sent, plan?.size?.slot));

/** Whether a page is as long as was asked for, or as a server's own cap might be. */
export function looksFull(page: Page): boolean {
  const length = page.records?.length ?? 0;
  const size = sizeSent(page) ?? page.plan?.size?.default;
  const isRound = length % 10 === 0 || length % 25 === 0;
  return length > 0 && (length === size || (isRound && (size === undefined || length < size || size === 0)));
}

/** Some APIs count only the page that was asked for. Where that page is full, such a total proves no end. */
export function withoutPageTotal(page: Page): Page {
  const { plan, sent, signals } = page;
  const isDoubtful = signals.mayCountPage && sentIn(sent, plan?.slot) !== undefined && looksFull(page);
  return isDoubtful ? { ...page, signals: { ...signals, total: undefined } } : page;
}

/** What totals say: true if records are left, false if none are. `seen` includes this page. */
export function isAnyLeft(page: Page, seen: number): boolean | undefined {
  const { plan, first, state, signals, records } = page;
  const { total, pageCount } = signals;
  const start = startOf(page);
  if (total !== undefined && records) {
    // A total below the number of records seen must count something else.
    if (start !== undefined && seen <= total) return start + seen < total;
    // A page before the caller's first held at least as many records as each one since.
    const before = plan?.by === "page" ? (countIn(sentIn(first, plan.slot)) ?? 1) - 1 : 0;
    if (before > 0 && seen <= total && (before * seen) / (state.pages + 1) + seen >= total) return false;
  }
  if (pageCount === undefined) return undefined;
  if (start === 0) return state.pages + 1 < pageCount;
  const number = plan?.by === "page" ? pageNumberOf(page) : undefined;
  return number !== undefined && number + 1 - (plan?.first ?? 1) >= pageCount ? false : undefined;
}

/** How many records lie before the caller's first page, if that can be told. */
function startOf({ plan, first }: Page): number | undefined {
  const given = sentIn(first, plan?.slot);
  const number = countIn(given);
  if (plan?.by === "offset" && number !== undefined) return Math.max(number - (plan.first ?? 0), 0);
  if (plan?.by === "page" && number !== undefined) return number <= (plan.first ?? 0) ? 0 : undefined;
  return given === undefined && !hasOtherPosition(first.url) ? 0 : undefined;
}

const hasOtherPosition = (url: URL): boolean =>
  [...url.searchParams].some(([name, value]) => isPosition(name) && value !== "0" && value !== "1");

/** Whether anything follows this page. A short page proves nothing, since a server may cap the size. */
export function verdictOn(page: Page, step: Step | undefined, seen: number): Verdict {
  const { plan, state, signals, records } = page;
  if (signals.hasMore === false || !(plan || records || signals.url || signals.hasMore)) return "end";
  const isLeft = isAnyLeft(page, seen);
  const isPromised = signals.hasMore === true || isLeft === true;
  const onward = step?.changes ? "more" : "uncertain";

  if (records?.length === 0) {
    const mayGoOn = signals.hasMore || (step?.isNamed && !step.isCounted && isLeft !== false);
    if (mayGoOn) return state.empties < MAX_EMPTY_PAGES ? onward : "uncertain";
    return isPromised ? "uncertain" : "end";
  }
  if (isPromised) return onward;
  // On a first page, a total beside a named next page may only be that page's length. But where the API gave
  // more than was asked for, the page that it names lies within this one.
  const isOverSize = (records?.length ?? 0) > (sizeSent(page) || Infinity);
  if (isLeft === false && !(step?.isNamed && state.pages === 0 && !isOverSize)) return "end";
  if (step?.isNamed) return onward;
  if (signals.cursor !== undefined && step?.changes && !step.isCounted) return "more";
  if (signals.namesNoNext || state.wasNamed) return "end";
  if (!plan) return signals.cursor !== undefined && looksFull(page) ? "uncertain" : "end";
  if (plan.next && !(step?.isCounted && looksFull(page))) return "end";
  if (!records) return plan.slot === undefined ? "end" : "uncertain";
  if (step?.changes) return "more";
  return looksFull(page) || (step && state.pages > 0) ? "uncertain" : "end";
}
