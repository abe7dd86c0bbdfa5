import { isJsonNumber } from "../../../formats/json/numbers.ts";
import {
  add,
  compare,
  divide,
  floorDivide,
  isNumeric,
  nearestDouble,
  negate,
  type Numeric,
} from "../../../formats/json/decimal.ts";
import { isExactNumber, isRecord, parseExact } from "../../../formats/json/exact.ts";

export function areEqual(a: unknown, b: unknown): boolean {
  if (a === b) return true;
  if (typeof a !== "object" && typeof b !== "object") return false;
  if (isNumeric(a) && isNumeric(b)) return compare(a, b) === 0;
  if (Array.isArray(a) && Array.isArray(b))
    return a.length === b.length && a.every((item, index) => areEqual(item, b[index]));
  if (!isRecord(a) || !isRecord(b)) return false;
  const keys = Object.keys(a);
  return keys.length === Object.keys(b).length && keys.every((key) => areEqual(a[key], b[key]));
}

function byCodePoint(a: string, b: string): number {
  let at = 0;
  while (at < a.length && a[at] === b[at]) at++;
  return (a.codePointAt(at) ?? -1) - (b.codePointAt(at) ?? -1);
}

/** Compares positions in `keys`, which must be all strings or all numbers. */
function orderOf(keys: unknown[]): (a: number, b: number) => number {
  if (keys.every((key) => typeof key === "string"))
    return (a, b) => byCodePoint(keys[a] ?? "", keys[b] ?? "");
  if (!keys.every(isNumeric)) throw new TypeError("Expected all strings or all numbers.");
  const doubles = keys.map(nearestDouble);
  return (a, b) => (doubles[a] ?? 0) - (doubles[b] ?? 0) || compare(keys[a] ?? 0, keys[b] ?? 0);
}

const sorted = (items: unknown[], keys = items): unknown[] =>
  [...items.keys()].sort(orderOf(keys)).map((index) => items[index]);

function extreme(direction: 1 | -1, items: unknown[], keys = items): unknown {
  const order = orderOf(keys);
  return (
    items[items.keys().reduce((best, index) => (direction * order(index, best) > 0 ? index : best), 0)] ??
    null
  );
}

function toNumber(value: unknown): unknown {
  if (typeof value !== "string") return isNumeric(value) ? value : null;
  const text = value
    .trim()
    .replace(/^\+/, "")
    .replace(/^(-?)0+(?=\d)/, "$1");
  if (isJsonNumber(text)) return parseExact(text);
  return Number.isFinite(Number(text)) ? Number(text) : null;
}

const sum = (numbers: Numeric[]): Numeric => numbers.reduce(add, 0);
const floor = (number: Numeric): Numeric =>
  isExactNumber(number) ? floorDivide(number, 1) : Math.floor(number);

/** JMESPath's functions that look at a number's value. The library has checked their arguments' types. */
export const exactFunctions = (evaluate: (expression: never, item: never) => unknown) => {
  const keysOf = (items: never[], expression: never) => items.map((item) => evaluate(expression, item));
  return {
    abs: (number: Numeric) => (compare(number, 0) < 0 ? negate(number) : number),
    avg: (numbers: Numeric[]) => (numbers.length > 0 ? divide(sum(numbers), numbers.length) : null),
    ceil: (number: Numeric) => (isExactNumber(number) ? negate(floor(negate(number))) : Math.ceil(number)),
    contains: (subject: string | unknown[], sought: unknown) =>
      typeof subject === "string"
        ? typeof sought === "string" && subject.includes(sought)
        : subject.some((item) => areEqual(item, sought)),
    floor,
    max: (items: unknown[]) => extreme(1, items),
    max_by: (items: never[], key: never) => extreme(1, items, keysOf(items, key)),
    min: (items: unknown[]) => extreme(-1, items),
    min_by: (items: never[], key: never) => extreme(-1, items, keysOf(items, key)),
    sort: (items: unknown[]) => sorted(items),
    sort_by: (items: never[], key: never) => sorted(items, keysOf(items, key)),
    sum,
    to_number: toNumber,
  };
};
