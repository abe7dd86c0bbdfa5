import { isRecord } from "./exact.ts";
import { arrangeMembers } from "./members.ts";
import type { Path } from "./path.ts";
import { keySize, sizeUpTo } from "./shorten.ts";

/** Ends a string whose rest cannot be had. Where it can, the pieces stay exact, so that they can be joined. */
export const CUT_MARK = "…[cut]";

/** Where a slice starts: an index into each list, object and string on the way down. Empty at the very start. */
export type Position = number[];

/** A list, object or string of which a slice holds only `start` to `end`. */
export interface Span {
  path: Path;
  unit: "item" | "field" | "character";
  start: number;
  end: number;
  total: number;
  /** An object's keys that come after the slice. */
  pending?: string[];
}

export interface Slice<Value = unknown> {
  value: Value;
  /** Absent in the last slice. */
  next?: Position;
  spans: Span[];
}

interface Room {
  left: number;
  /** What the value would have in a slice of its own. */
  fresh: number;
  /** Nothing is in the slice yet, so something must be taken even if it does not fit. */
  isEmpty: boolean;
}

type Member = [key: string | number, value: unknown];

/**
 * As much of `root` as fits `maxChars` of JSON, from a position on, in `root`'s own shape. Every scalar and
 * every character is in exactly one slice. `mark` is put at the end of a string that was cut.
 */
export function sliceJson(root: unknown, position: Position, maxChars: number, mark = ""): Slice {
  const path: (string | number)[] = [];
  const spans: Span[] = [];
  type Taken = { value: unknown; size: number; next?: Position } | undefined;

  function take(value: unknown, from: Position, room: Room, mayWait: boolean): Taken {
    const size = from.length === 0 ? sizeUpTo(value, Math.max(room.fresh, 2)) : Infinity;
    if (size <= Math.max(room.left, room.isEmpty ? 2 : 0)) return { value, size };
    // Better whole in the next slice than split here. A list in an object starts at once, after its envelope.
    const isBetterWhole = size <= room.fresh && !Array.isArray(value);
    if (!room.isEmpty && (mayWait || isBetterWhole || room.left < room.fresh / 4)) return undefined;
    if (typeof value === "string") return takeString(value, from[0] ?? 0, room);
    if (Array.isArray(value)) return takeItems(value, from, room);
    if (isRecord(value)) return takeFields(value, from, room);
    return room.isEmpty ? { value, size } : undefined;
  }

  function takeString(text: string, start: number, { left, fresh }: Room): Taken {
    // Where the keys above it already fill the slice, a string must not go one character at a time.
    const room = (fresh < 8 ? maxChars : left) - mark.length;
    let piece = sliceText(text, [start], room - 2);
    for (let size; (size = JSON.stringify(piece.value).length) > room && piece.value.length > 2;)
      piece = sliceText(text, [start], Math.min(piece.value.length - 1, (piece.value.length * room) / size));
    spans.push(...piece.spans.map((span) => ({ ...span, path: [...path] })));
    const value = piece.next ? piece.value + mark : piece.value;
    return { value, size: JSON.stringify(value).length, next: piece.next };
  }

  function takeItems(items: unknown[], from: Position, room: Room): Taken {
    const { kept, ...rest } = takeMembers(items.length, (index) => [index, items[index]], from, room);
    if (kept.length === 0 && rest.next) return undefined;
    noteSpan("item", from, kept.length, items.length);
    return { ...rest, value: kept.map(([, item]) => item) };
  }

  function takeFields(object: Record<string, unknown>, from: Position, room: Room): Taken {
    const { small, large } = arrangeMembers(object, maxChars);
    const first = from.length === 0 ? small.map((key): Member => [key, object[key]]) : [];
    const used = first.length === 0 ? 0 : sizeUpTo(Object.fromEntries(first), Infinity) - 1;
    if (!room.isEmpty && used >= room.left) return undefined;
    const after = { ...room, left: room.left - used, isEmpty: room.isEmpty && used === 0 };
    const memberAt = (index: number): Member => [large[index] ?? "", object[large[index] ?? ""]];
    const { kept, size, next } = takeMembers(large.length, memberAt, from, after);
    if (first.length + kept.length === 0 && next) return undefined;
    noteSpan("field", from, kept.length, large.length, large.slice((from[0] ?? 0) + kept.length));
    return { value: Object.fromEntries([...first, ...kept]), size: size + used, next };
  }

  function takeMembers(count: number, memberAt: (index: number) => Member, from: Position, room: Room) {
    const [start = 0, ...within] = from;
    const kept: Member[] = [];
    let size = 1;
    for (let index = start; index < count; index++) {
      const [key, member] = memberAt(index);
      const overhead = (typeof key === "string" ? keySize(key) : 0) + 1;
      const inner = {
        left: room.left - size - overhead,
        fresh: room.fresh - 1 - overhead,
        isEmpty: room.isEmpty && index === start,
      };
      path.push(key);
      const taken = take(
        member,
        index === start ? within : [],
        inner,
        typeof key === "number" && index > start,
      );
      path.pop();
      if (!taken) return { kept, size, next: [index] };
      kept.push([key, taken.value]);
      size += overhead + taken.size;
      if (taken.next) return { kept, size, next: [index, ...taken.next] };
    }
    return { kept, size, next: undefined };
  }

  function noteSpan(
    unit: Span["unit"],
    [start = 0]: Position,
    count: number,
    total: number,
    pending?: string[],
  ) {
    if (count < total) spans.push({ path: [...path], unit, start, end: start + count, total, pending });
  }

  const taken = take(root, position, { left: maxChars, fresh: maxChars, isEmpty: true }, false);
  return { value: taken?.value, next: taken?.next, spans: spans.toReversed() };
}

/** Ends at a line's or a word's end where that costs little, and never inside a surrogate pair. */
export function sliceText(text: string, [start = 0]: Position, maxChars: number): Slice<string> {
  let value = text.slice(start, start + Math.max(1, Math.floor(maxChars)));
  if (start + value.length < text.length) {
    const breaks = [value.lastIndexOf("\n"), value.lastIndexOf(" ")];
    const last = breaks.find((index) => index > value.length * 0.9);
    if (last !== undefined) value = value.slice(0, last + 1);
    else if ((text.codePointAt(start + value.length - 1) ?? 0) > 0xffff)
      value = value.slice(0, -1) || text.slice(start, start + 2);
  }
  const [end, total] = [start + value.length, text.length];
  const spans: Span[] = value.length < total ? [{ path: [], unit: "character", start, end, total }] : [];
  return { value, next: end < total ? [end] : undefined, spans };
}
