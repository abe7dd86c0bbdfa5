import { bodyKeysOf, isCountedPaging, type PagingPlan, type Slot } from "../../catalog/paging.ts";
import { isCounter, isPosition, lettersOf } from "../../policy/paging-names.ts";
import { REDACTED } from "../redaction/redactor.ts";
import { percentEncode, scalarText } from "../request/styles.ts";
import { changesIn } from "./next-url.ts";
import { idOf } from "./records.ts";
import { type PageRequest, sentIn } from "./request.ts";
import { countIn, type Signals } from "./signals.ts";
import type { Changes, PagingState } from "./token.ts";

/** One page, as it was asked for and answered. */
export interface Page {
  plan?: PagingPlan;
  /** The request that the arguments make, and the one that was sent. */
  first: PageRequest;
  sent: PageRequest;
  state: PagingState;
  signals: Signals;
  /** As the API gave them. Undefined if they cannot be found. */
  records?: unknown[];
  isOpen(slot: Slot): boolean;
}

/** A way to the next page. Without `changes`, there is a next page and no way to it. */
export interface Step {
  changes?: Changes;
  /** The API named the next page, so there is reason to think that it exists. */
  isNamed: boolean;
  /** It counts pages or records, so an empty page is the end, and it cannot loop. */
  isCounted: boolean;
}

/** The way on, if there is more. What the response names comes before what can be worked out. */
export function stepFrom(page: Page): Step | undefined {
  const { plan, signals, first, state, isOpen } = page;
  const { url, next, cursor } = signals;
  const isInBody = plan?.slot !== undefined && bodyKeysOf(plan.slot) !== undefined;
  const fromUrl = url === undefined || isInBody ? undefined : changesIn(url, first.url, isOpen);
  if (fromUrl) {
    const positions = Object.entries(fromUrl).filter(([name, value]) => isPosition(name) && value !== null);
    const isCounted =
      positions.length > 0 &&
      positions.every(([name, value]) => isCounter(name) && countIn(value) !== undefined);
    const size = plan?.size?.slot ?? "";
    const kept = Object.hasOwn(state.changes, size) && { [size]: state.changes[size] };
    return { changes: { ...kept, ...fromUrl }, isNamed: true, isCounted };
  }

  const isNamed = url !== undefined || next !== undefined;
  const counts = isCountedPaging(plan);
  const isCounted = counts && (next === undefined || countIn(next) !== undefined);
  const value = isCounted ? nextNumber(page) : (next ?? cursor ?? lastId(page));
  const slot = plan?.slot;
  if (slot === undefined || value === undefined) return isNamed ? { isNamed, isCounted } : undefined;
  if (
    !isOpen(slot) ||
    scalarText(value).includes(REDACTED) ||
    (!counts && sentIn(first, plan?.backwards) !== undefined)
  )
    return { isNamed, isCounted };
  const changes = { ...state.changes, [slot]: isInBody ? value : percentEncode(scalarText(value)) };
  return { changes, isNamed, isCounted };
}

/** Undefined if neither the request, the document nor the response says whether pages count from 0 or 1. */
export const pageNumberOf = ({ plan, sent, signals }: Page): number | undefined =>
  countIn(sentIn(sent, plan?.slot)) ?? plan?.first ?? (signals.pageNumber === 0 ? 0 : undefined);

function nextNumber(page: Page): number | undefined {
  const { plan, sent, records, signals } = page;
  const given = sentIn(sent, plan?.slot);
  if (given !== undefined && countIn(given) === undefined) return undefined;
  // If pages may count from 0 or 1, ask for page 1: a repeat can be detected, and a skipped page cannot.
  if (plan?.by === "page") return (pageNumberOf(page) ?? (signals.pageNumber === 1 ? 1 : 0)) + 1;
  return records && (countIn(given) ?? plan?.first ?? 0) + records.length;
}

function lastId({ plan, records, signals }: Page): unknown {
  const takesId = plan?.by === "lastId" || (signals.hasMore && lettersOf(plan?.slot ?? "").endsWith("after"));
  return takesId ? idOf(records?.at(-1), plan?.id) : undefined;
}
