import { nameOf, type Path } from "./path.ts";
import { cutText } from "../text/cut.ts";
import { isRecord } from "./exact.ts";

/** With less room than this for each field, an object is cut like a list: whole entries, from the start. */
const MIN_FIELD_CHARS = 24;
const MAX_CUTS_NAMED = 5;

/** `value` as valid JSON of at most `maxChars`, with what had to be left out. */
export function shorten(value: unknown, maxChars: number): { text: string; cuts: string[] } {
  const cuts: string[] = [];
  const note = (path: Path, kept: number, total: number, unit: string) =>
    cuts.push(`${path.length > 0 ? nameOf(path) : "the result"} keeps ${kept} of ${total} ${unit}`);

  function fit(value: unknown, room: number, path: Path): unknown {
    if (sizeUpTo(value, room) <= room) return value;
    if (Array.isArray(value)) return fitList(value, room, path);
    if (isRecord(value)) return fitObject(Object.entries(value), room, path);
    if (typeof value !== "string") {
      note(path, 0, sizeUpTo(value, Infinity), "digits");
      return null;
    }
    let text = cutText(value, room - 2);
    for (let size; (size = JSON.stringify(text).length) > room && text.length > 1;) {
      text = cutText(text, Math.min(text.length - 1, Math.floor((text.length * room) / size)));
    }
    note(path, text.length - 1, value.length, "characters");
    return text;
  }

  function fitList(items: unknown[], room: number, path: Path): unknown[] {
    const whole = leadingThatFit(items, room, (item, left) => sizeUpTo(item, left));
    const kept =
      whole.length === 0 && room > MIN_FIELD_CHARS ? [fit(items[0], room - 2, [...path, 0])] : whole;
    if (kept.length < items.length) note(path, kept.length, items.length, "items");
    return kept;
  }

  /** The smallest fields go first and stay whole, so that a cursor or a total survives a long list. */
  function fitObject(entries: [string, unknown][], room: number, path: Path): unknown {
    const overhead = entries.reduce((sum, [key]) => sum + keySize(key) + 1, 1);
    if (room - overhead < entries.length * MIN_FIELD_CHARS) {
      const small = entries.filter(([, field]) => sizeUpTo(field, room) < room);
      const kept = leadingThatFit(small, room, ([key, field], left) => keySize(key) + sizeUpTo(field, left));
      note(path, kept.length, entries.length, "fields");
      return Object.fromEntries(kept);
    }
    let left = room - overhead;
    const bySize = entries
      .map((entry) => ({ entry, size: sizeUpTo(entry[1], room) }))
      .sort((a, b) => a.size - b.size);
    for (const [index, { entry }] of bySize.entries()) {
      entry[1] = fit(entry[1], Math.floor(left / (bySize.length - index)), [...path, entry[0]]);
      left -= sizeUpTo(entry[1], left);
    }
    return Object.fromEntries(entries);
  }

  const text = JSON.stringify(fit(value, maxChars, []));
  const unnamed = cuts.length - MAX_CUTS_NAMED;
  return {
    text,
    cuts: unnamed > 0 ? [...cuts.slice(0, MAX_CUTS_NAMED), `${unnamed} more parts were cut`] : cuts,
  };
}

export const keySize = (key: string): number => JSON.stringify(key).length + 1;

function leadingThatFit<T>(items: T[], room: number, sizeOf: (item: T, left: number) => number): T[] {
  let left = room - 1;
  const end = items.findIndex((item) => (left -= sizeOf(item, left) + 1) < 0);
  return end < 0 ? items : items.slice(0, end);
}

/** The length of `value` as JSON or, once that is over `limit`, any greater number. */
export function sizeUpTo(value: unknown, limit: number): number {
  if (typeof value === "string" && value.length > limit) return value.length + 2;
  let size = 1;
  if (Array.isArray(value)) {
    for (const item of value) if (size > limit || (size += sizeUpTo(item, limit - size) + 1) > limit) break;
  } else if (isRecord(value)) {
    for (const key in value)
      if (size > limit || (size += keySize(key) + sizeUpTo(value[key], limit - size) + 1) > limit) break;
  } else {
    return JSON.stringify(value)?.length ?? 4;
  }
  return Math.max(size, 2);
}
