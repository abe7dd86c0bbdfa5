import { parse } from "yaml";
import { isObject } from "../../formats/json/objects.ts";
import { unicodeEscape } from "../../formats/text/format.ts";

/** Legal in JSON, but some YAML readers refuse them or take them for line breaks. */
const UNPRINTABLE = /[\u007f-\u009f\u2028\u2029\ufeff\ufffe\uffff]/g;

/** A value as YAML on one line, whatever it holds. Text that could read as anything else is quoted. */
export function inline(value: unknown): string {
  if (Array.isArray(value)) return `[${value.map(inline).join(", ")}]`;
  if (isObject(value)) return `{ ${fieldsOf(value).join(", ")} }`;
  const isWord =
    typeof value === "string" &&
    /^[\w.][\w./-]*$/.test(value) &&
    !/^(?:---|\.\.\.)/.test(value) &&
    parse(value) === value;
  if (isWord) return value;
  return JSON.stringify(value).replace(UNPRINTABLE, unicodeEscape);
}

/** `name: value` for each field that has one. */
export const fieldsOf = (map: object): string[] =>
  Object.entries(map).flatMap(([name, value]) =>
    value === undefined ? [] : `${inline(name)}: ${inline(value)}`,
  );

export const splice = (text: string, start: number, end: number, insert = ""): string =>
  text.slice(0, start) + insert + text.slice(end);
