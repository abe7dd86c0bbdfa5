import { Failure } from "../call/failure.ts";
import { isRecord, readExact } from "../json/exact.ts";
import { measureJson } from "../json/measure.ts";
import { REDACTED, type Redactor } from "./redactor.ts";

/** More than 8 MiB of ordinary records holds, and few enough to fit the isolate once parsed. */
const MAX_VALUES = 1_000_000;

/** It also matches when unclosed, or each escaped quote in broken text would start the scan again. */
const STRING = String.raw`"[^"\\]*(?:\\[^][^"\\]*)*"?`;
const STRING_OR_NUMBER = new RegExp(String.raw`${STRING}|-?\d[\d.eE+-]*`, "g");
const MAY_HAVE_LAYOUT = /[\t\n\r]|(?:^|[,:[{]) | (?:[,:\]}]|$)/;
const STRING_OR_SPACE = new RegExp(String.raw`(${STRING})|\s+`, "g");

/** An escaped letter, digit, `%` or `\` could hide the signs of a secret until its string is decoded. */
const HIDING_ESCAPE = /\\u00(?:25|3\d|[4-7])/;

/** A response's JSON, with no secret left in its strings, keys or numbers. */
export interface JsonBody {
  text: string;
  value: unknown;
  hasExactNumbers: boolean;
}

/** Undefined if `text` is not JSON. */
export function readJson(text: string, redactor: Redactor): JsonBody | undefined {
  // A value and its comma take two characters at least.
  if (text.length > 2 * MAX_VALUES && measureJson(text).values > MAX_VALUES) {
    throw new Failure(
      "too_large",
      `The API's response is too large: over ${MAX_VALUES} JSON values. Ask for less, with a filter or a smaller page.`,
    );
  }
  try {
    const clean = mayHoldSecret(text, redactor)
      ? text.replace(STRING_OR_NUMBER, (token) => redactToken(token, redactor))
      : text;
    return { text: clean, ...readExact(clean) };
  } catch {
    return undefined;
  }
}

function mayHoldSecret(text: string, redactor: Redactor): boolean {
  if (redactor.isIdle) return false;
  if (!text.includes("\\u00")) return redactor.finds(text);
  return redactor.suspects(text) || HIDING_ESCAPE.test(text);
}

function redactToken(token: string, redactor: Redactor): string {
  if (!token.startsWith('"')) return redactor.finds(token) ? `"${REDACTED}"` : token;
  const decoded = token.includes("\\") ? (JSON.parse(token) as string) : token.slice(1, -1);
  return redactor.finds(decoded) ? JSON.stringify(redactor.redact(decoded)) : token;
}

/** Works on the text, so `10.50` keeps its last digit. */
export const compact = (json: string): string =>
  MAY_HAVE_LAYOUT.test(json) ? json.replace(STRING_OR_SPACE, "$1") : json;

/** Removes, in place and at any depth, the fields with these names in any case. */
export function removeFields(value: unknown, names: string[]): void {
  const removed = new Set(names.map((name) => name.toLowerCase()));
  const verdicts = new Map<string, boolean>();
  const pending = [value];
  for (let next = pending.pop(); next !== undefined; next = pending.pop()) {
    if (Array.isArray(next)) {
      for (const item of next) if (typeof item === "object") pending.push(item);
    } else if (isRecord(next)) {
      for (const key in next) {
        let isRemoved = verdicts.get(key);
        if (isRemoved === undefined) verdicts.set(key, (isRemoved = removed.has(key.toLowerCase())));
        if (isRemoved) delete next[key];
        else if (typeof next[key] === "object") pending.push(next[key]);
      }
    }
  }
}
