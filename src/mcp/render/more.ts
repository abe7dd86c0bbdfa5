import { isRecord } from "../../formats/json/exact.ts";
import type { Position } from "../../formats/json/slice.ts";
import { notThisPage, sortKeys } from "../../runtime/paging/token.ts";
import { sha256 } from "../../runtime/platform/digest.ts";

/** What a `more` value says. It leads only to data that the same arguments give, so it needs no secret. */
export interface Bookmark {
  /** Absent for the first page. `invoke` checks it. */
  page?: string;
  /** Within the page. */
  position: Position;
  /** Of the response that `position` counts in. */
  fingerprint?: string;
}

/** `position.fingerprint.check.page`. The start of a page is its `page` alone. */
const WITHIN_PAGE = /^([\dx-]{1,2000})\.([\da-f]{8})\.([\da-f]{8})(?:\.([\w-]+))?$/;
const MAX_DEPTH = 10_000;

export const fingerprintOf = async (value: unknown): Promise<string> =>
  (await sha256(typeof value === "string" ? value : JSON.stringify(value))).slice(0, 8);

/** A null argument means the same as none. */
const canonical = (key: string, value: unknown) =>
  isRecord(value) ? sortKeys(key, value) : (value ?? undefined);

const checkOf = (call: unknown, ...parts: unknown[]) =>
  fingerprintOf(JSON.stringify([call, parts], canonical));

/** `call` is whatever must stay the same from part to part. */
export async function writeMore({ page, position, fingerprint }: Bookmark, call: unknown): Promise<string> {
  // Deep nesting makes a long run of zeros.
  const place = position.join("-").replace(/(?<!\d)(?:0-){3,}/g, (run) => `x${run.length / 2}-`);
  return [place, fingerprint, await checkOf(call, place, fingerprint, page), ...(page ? [page] : [])].join(
    ".",
  );
}

export async function readMore(more: unknown, call: unknown): Promise<Bookmark> {
  if (typeof more !== "string") throw notThisPage();
  const text = more.trim();
  if (/^[\w-]{28,}$/.test(text)) return { page: text, position: [] };
  const [, place, fingerprint, check, page] = WITHIN_PAGE.exec(text) ?? [];
  if (!place || check !== (await checkOf(call, place, fingerprint, page))) throw notThisPage();
  const position: Position = [];
  for (const step of place.split("-")) {
    const [times, index] = step.startsWith("x") ? [Number(step.slice(1)), 0] : [1, Number(step)];
    if (!(position.length + times <= MAX_DEPTH) || !Number.isSafeInteger(index)) throw notThisPage();
    position.push(...Array.from({ length: times }, () => index));
  }
  return { page, position, fingerprint };
}
