import type { Span } from "./substring-index.ts";

/** Enough for wrapped base64 in a URL, in JSON that is itself in a JSON string. */
const MAX_LAYERS = 5;
const PIECES_PER_JOIN = 4096;

const ESCAPE = new RegExp(
  [
    String.raw`\\(?:u[\da-fA-F]{4}|x[\da-fA-F]{2}|[nrt"'/\\])`,
    String.raw`%(?:[0-7][\da-fA-F]|[c-fC-F][\da-fA-F](?:%[89abAB][\da-fA-F]){1,3})`,
    String.raw`&(?:#\d{1,7}|#[xX][\da-fA-F]{1,6}|amp|lt|gt|quot|apos);`,
    // Quoted-printable, then a line break inside base64 or hex.
    String.raw`=(?:3D|\r?\n)`,
    String.raw`(?:\r\n|\n)(?<=[\w+/-]{16}\r?\n)[ \t]{0,64}`,
  ].join("|"),
  "g",
);
const ESCAPE_STARTS = ["\\", "%", "&", "=3D", "\n"];

const NAMED: Record<string, string> = {
  "\\n": "\n",
  "\\r": "\r",
  "\\t": "\t",
  "&amp;": "&",
  "&lt;": "<",
  "&gt;": ">",
  "&quot;": '"',
  "&apos;": "'",
  "=3D": "=",
};

function meaningOf(escape: string): string {
  try {
    switch (escape[0]) {
      case "\\":
        if (escape.length > 2) return String.fromCharCode(parseInt(escape.slice(2), 16));
        return NAMED[escape] ?? escape.slice(1);
      case "%":
        return decodeURIComponent(escape);
      case "&":
        return NAMED[escape] ?? String.fromCodePoint(Number(`0${escape.slice(2, -1)}`));
      default:
        return NAMED[escape] ?? "";
    }
  } catch {
    return escape; // not a character
  }
}

/** Undoes one layer of escapes. `replace` would hold every match in memory at once. */
function unescaped(text: string): string {
  if (!ESCAPE_STARTS.some((start) => text.includes(start))) return text;
  const pieces: string[] = [];
  let joined = "";
  let from = 0;
  for (let match; (match = ESCAPE.exec(text)); from = ESCAPE.lastIndex) {
    pieces.push(text.slice(from, match.index), meaningOf(match[0]));
    if (pieces.length >= PIECES_PER_JOIN) joined += pieces.splice(0).join("");
  }
  return from === 0 ? text : joined + pieces.join("") + text.slice(from);
}

/** `text`, and what it becomes as each layer of escapes is undone. */
export function layersOf(text: string, depth = MAX_LAYERS): string[] {
  const inner = depth > 0 ? unescaped(text) : text;
  return inner === text ? [text] : [text, ...layersOf(inner, depth - 1)];
}

/** Where in `text` there is something that `find` sees at any layer: in order, and without overlaps. */
export function findInLayers(text: string, find: (layer: string) => Span[], depth = MAX_LAYERS): Span[] {
  const inner = depth > 0 ? unescaped(text) : text;
  const deeper = inner === text ? [] : findInLayers(inner, find, depth - 1);
  return merged(find(text).concat(beforeUnescaping(text, deeper)));
}

/** Turns ordered spans of `unescaped(text)` into spans of `text`. */
function beforeUnescaping(text: string, spans: Span[]): Span[] {
  if (spans.length === 0) return spans;
  const escapes = text.matchAll(ESCAPE);
  let next = escapes.next().value;
  let shift = 0;
  const moved = (offset: number, isStart: boolean): number => {
    for (; next; next = escapes.next().value) {
      const { length } = meaningOf(next[0]);
      // A line break at either edge stays outside the span.
      if (next.index - shift >= offset + (isStart && length === 0 ? 1 : 0)) break;
      shift += next[0].length - length;
    }
    return offset + shift;
  };
  return spans.map(({ start, end }) => ({ start: moved(start, true), end: moved(end, false) }));
}

function merged(spans: Span[]): Span[] {
  const apart: Span[] = [];
  for (const span of spans.sort((a, b) => a.start - b.start)) {
    const last = apart.at(-1);
    if (last && span.start < last.end) last.end = Math.max(last.end, span.end);
    else apart.push(span);
  }
  return apart;
}
