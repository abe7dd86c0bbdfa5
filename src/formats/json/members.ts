import { isRecord } from "./exact.ts";
import { keySize, sizeUpTo } from "./shorten.ts";

/** An object with more keys is a map, whose entries are all data. */
export const MAX_ENVELOPE_KEYS = 50;
const MAX_VOLATILE_CHARS = 256;

/** Names of what leads to the next page, or says that there is none. */
export const LEADS_ON =
  /next|cursor|continu|(?:page|paging|sync).?token|has.?more|is.?last|last.?(?:id|key|evaluated)|^_?(?:links|after|marker|bookmark|offset)$|scroll.?id/i;

function leadsOn(key: string, value: unknown, maxChars: number): boolean {
  if (sizeUpTo(value, maxChars) > maxChars) return false;
  return (
    LEADS_ON.test(key) ||
    (isRecord(value) && Object.entries(value).some((entry) => leadsOn(...entry, maxChars)))
  );
}

interface Arranged {
  /** Together they take half a slice at most, and come first. */
  small: string[];
  /** The others in order, and then the cursors: one that came sooner would be a way to skip the rest. */
  large: string[];
  cursors: string[];
}

/** The order in which an object that is too large is given out. */
export function arrangeMembers(object: Record<string, unknown>, maxChars: number): Arranged {
  const keys = Object.keys(object);
  if (keys.length > MAX_ENVELOPE_KEYS) return { small: [], large: keys, cursors: [] };
  const cursors = keys.filter((key) => leadsOn(key, object[key], Math.max(maxChars / 4, 2000)));
  const sized = keys
    .filter((key) => !cursors.includes(key))
    .map((key) => ({ key, size: keySize(key) + sizeUpTo(object[key], maxChars) + 1 }));
  const candidates = [4, 16, 64].map((share) => sized.filter(({ size }) => size <= maxChars / share));
  const fitting = candidates.find((some) => some.reduce((sum, { size }) => sum + size, 0) <= maxChars / 2);
  const small = fitting?.map(({ key }) => key) ?? [];
  const others = sized.map(({ key }) => key).filter((key) => !small.includes(key));
  return { small, large: [...others, ...cursors], cursors };
}

/** `value` without its envelope, where a request id or a time differs in each response. */
export function withoutEnvelope(value: unknown, maxChars: number): unknown {
  if (!isRecord(value) || Object.keys(value).length > MAX_ENVELOPE_KEYS) return value;
  const { large, cursors } = arrangeMembers(value, maxChars);
  const limit = Math.min(maxChars, MAX_VOLATILE_CHARS);
  const bulk = large.filter(
    (key) => !cursors.includes(key) && (Array.isArray(value[key]) || sizeUpTo(value[key], limit) > limit),
  );
  return bulk.length === 0 ? value : bulk.map((key) => [key, withoutEnvelope(value[key], maxChars)]);
}
