import { isRecord } from "../../formats/json/exact.ts";
import { MAX_ENVELOPE_KEYS } from "../../formats/json/members.ts";

const MAX_ENVELOPE_DEPTH = 3;

/** The keys that lead to the longest list of objects: none, if `value` is that list. */
export function longestList(value: unknown, depth = 0): { path: string[]; count: number } | undefined {
  if (Array.isArray(value)) return isRecord(value[0]) ? { path: [], count: value.length } : undefined;
  if (!isRecord(value) || depth === MAX_ENVELOPE_DEPTH) return undefined;
  const keys = Object.keys(value);
  if (keys.length > MAX_ENVELOPE_KEYS) return undefined;
  const lists = keys.flatMap((key) => {
    const found = longestList(value[key], depth + 1);
    return found ? [{ ...found, path: [key, ...found.path] }] : [];
  });
  return lists.sort((a, b) => b.count - a.count)[0];
}
