import { compare, isNumeric } from "../../../formats/json/decimal.ts";
import { isRecord, parseExact } from "../../../formats/json/exact.ts";
import { own } from "../../../formats/json/objects.ts";
import type { Path } from "../../../formats/json/path.ts";

export interface Difference {
  path: Path;
  expected: unknown;
  actual: unknown;
}

export function jsonIn(text: string): unknown {
  try {
    return parseExact(text);
  } catch {
    return undefined;
  }
}

/** The first place at which two JSON values differ. Numbers are compared as decimals. */
export function differenceOf(expected: unknown, actual: unknown, path: Path = []): Difference | undefined {
  const here = { path, expected, actual };
  if (isNumeric(expected) && isNumeric(actual)) return compare(expected, actual) ? here : undefined;
  let members: [string | number, unknown, unknown][];
  if (Array.isArray(expected) && Array.isArray(actual)) {
    const length = Math.max(expected.length, actual.length);
    members = Array.from({ length }, (_, index) => [index, expected[index], actual[index]]);
  } else if (isRecord(expected) && isRecord(actual)) {
    members = Object.keys({ ...expected, ...actual }).map((key) => [
      key,
      own(expected, key),
      own(actual, key),
    ]);
  } else return expected === actual ? undefined : here;

  for (const [key, ...values] of members) {
    const found = differenceOf(...values, [...path, key]);
    if (found) return found;
  }
  return undefined;
}

/** A path is compared as it is written, so that a test can tell `%2F` from a slash, and `..` from its effect. */
export function isSameUrl(expected: string, actual: string): boolean {
  const partsOf = (url: string) => {
    const [, address, search = ""] = /^([^?]*)(.*)$/s.exec(url) ?? [];
    const query = new URLSearchParams(search);
    query.sort();
    return `${address}?${query}`;
  };
  const origin = expected.startsWith("/") ? new URL(actual).origin : "";
  return partsOf(origin + expected) === partsOf(actual);
}

/** Whether `text` holds `part`, as it is or escaped as JSON, a form or a URL would escape it. */
export function holds(text: string, part: string): boolean {
  const inForm = new URLSearchParams({ "": part }).toString().slice(1);
  const forms = [part, JSON.stringify(part).slice(1, -1), encodeURIComponent(part.toWellFormed()), inForm];
  return forms.some((form) => text.includes(form));
}
