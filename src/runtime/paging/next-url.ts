import type { Slot } from "../../catalog/paging.ts";
import { isPosition, roleOfParameter } from "../../policy/paging-names.ts";
import { REDACTED } from "../redaction/redactor.ts";
import { pairsOf } from "./request.ts";
import type { Changes } from "./token.ts";

const lastSegment = ({ pathname }: URL) => pathname.split("/").findLast(Boolean);

/**
 * What a next URL changes in the query of `first`, the URL that the arguments make. Its host and path are never used:
 * they may be internal, or another name for the same list. Undefined if its query is not enough to follow it.
 */
export function changesIn(target: string, first: URL, isOpen: (slot: Slot) => boolean): Changes | undefined {
  const next = URL.parse(target, first.href);
  if (!next) return undefined;
  const changes = new Map<Slot, unknown>();
  for (const [name, pairs] of Map.groupBy(pairsOf(next), (pair) => pair.name)) {
    const values = pairs.map(({ value }) => value);
    if (values.join() === first.searchParams.getAll(name).join()) continue;
    const isUsable =
      /^[^/]/.test(name) && isOpen(name) && ![name, ...values].some((text) => text.includes(REDACTED));
    if (isUsable)
      changes.set(name, pairs.length === 1 ? pairs[0]?.written : pairs.map(({ written }) => written));
    else if (isPosition(name)) return undefined;
  }
  const names = [...changes.keys()];
  if (lastSegment(next) !== lastSegment(first) && !names.some(isPosition)) return undefined;
  if (names.every((name) => roleOfParameter(name) === "size")) return undefined;

  // A filter that the URL leaves out is kept, since the list would silently widen. An old position is not.
  for (const name of first.searchParams.keys())
    if (isPosition(name) && !next.searchParams.has(name) && isOpen(name)) changes.set(name, null);
  return Object.fromEntries(changes);
}
