import { JSON_STRING } from "../../formats/json/tokens.ts";
import { REDACTED, type Redactor, withMarkers } from "./redactor.ts";
import type { Span } from "../../policy/redaction/substring-index.ts";

const STRING_OR_NUMBER = new RegExp(String.raw`(${JSON_STRING})(\s*:)?|-?\d[\d.eE+-]*`, "g");
const INSIDE_ESCAPE = /(?<=(?<!\\)(?:\\\\)*\\(?:u[\da-f]{0,3})?)/iy;

/** Valid JSON stays valid: a number that is a credential becomes a string. It may throw on other text. */
export function redactJson(text: string, redactor: Redactor): string {
  const spans = redactor.find(text);
  if (spans.length === 0) return text;
  const distinctKey = keyNumbering();
  const parts: string[] = [];
  let copied = 0;
  let first = 0;
  for (let match; (match = tokenEndingAfter(text, copied, spans[first]));) {
    const { 0: token, 1: string, 2: colon = "", index: at } = match;
    const end = at + (string ?? token).length;
    while ((spans[first]?.end ?? Infinity) <= at) first++;
    let last = first;
    while ((spans[last]?.start ?? Infinity) < end) last++;
    parts.push(text.slice(copied, at));
    copied = at + token.length;
    if (last === first) parts.push(token);
    else if (!string) parts.push(`"${REDACTED}"`);
    else {
      const inside = spans.slice(first, last).map((span) => within(string, span.start - at, span.end - at));
      const clean = JSON.stringify(JSON.parse(withMarkers(string, inside)));
      parts.push(colon ? distinctKey(string, clean) + colon : clean);
    }
  }
  return parts.join("") + text.slice(copied);
}

/** The first token from `from` on that ends after the start of `span`. `test` passes the others without copying them. */
function tokenEndingAfter(text: string, from: number, span: Span | undefined): RegExpExecArray | null {
  if (!span) return null;
  STRING_OR_NUMBER.lastIndex = from;
  while (STRING_OR_NUMBER.test(text) && STRING_OR_NUMBER.lastIndex <= span.start)
    from = STRING_OR_NUMBER.lastIndex;
  STRING_OR_NUMBER.lastIndex = from;
  return STRING_OR_NUMBER.exec(text);
}

/** A span of a string token that leaves its quotes, and splits no escape. */
function within(string: string, start: number, end: number): Span {
  const splitsEscape = (at: number) => {
    INSIDE_ESCAPE.lastIndex = at;
    return INSIDE_ESCAPE.test(string);
  };
  const [from = 1, to = 1] = [start, end].map((at) => Math.min(Math.max(at, 1), string.length - 1));
  const span = { start: from, end: to };
  while (splitsEscape(span.start)) span.start--;
  while (span.end < string.length - 1 && splitsEscape(span.end)) span.end++;
  return span;
}

/** Two keys that became the same would lose one of their values when parsed. */
function keyNumbering(): (key: string, clean: string) => string {
  const numbers = new Map<string, Map<string, number>>();
  return (key, clean) => {
    const alike = numbers.get(clean) ?? new Map<string, number>();
    const number = alike.get(key) ?? alike.size + 1;
    numbers.set(clean, alike.set(key, number));
    return number === 1 ? clean : `${clean.slice(0, -1)} ${number}"`;
  };
}
