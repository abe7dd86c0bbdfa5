/** A number that a double cannot hold, kept as it was written. `JSON.stringify` writes it back unchanged. */
export interface ExactNumber {
  rawJSON: string;
}

interface SourceAwareJson {
  rawJSON(text: string): ExactNumber;
  isRawJSON(value: unknown): value is ExactNumber;
  parse(
    text: string,
    revive: (key: string, value: unknown, context: { source?: string }) => unknown,
  ): unknown;
}

const json = JSON as unknown as SourceAwareJson;

export const exactNumber = json.rawJSON;
export const isExactNumber = json.isRawJSON;

/** A double keeps 15 digits, within a range of exponents. */
const LONG = String.raw`-?(?:[\d.]{16,}(?:[eE][+-]?\d+)?|[\d.]+[eE][+-]?\d{3,})`;
const BEFORE_VALUE = String.raw`(?:^|[:,[])\s*`;
const LONG_NUMBER = new RegExp(`^${LONG}$`);
const LONG_VALUES = new RegExp(String.raw`(${BEFORE_VALUE})(${LONG})(?=\s*(?:[,\]}]|$))`, "g");

/**
 * A quick test for whether `LONG_VALUES` could match. The repeat is written out because V8 then scans several
 * times faster.
 */
const SIGNS_OF_LONG_VALUES = [
  new RegExp(String.raw`${String.raw`[\d.]`.repeat(16)}(?<=${BEFORE_VALUE}-?[\d.]{16})`),
  new RegExp(String.raw`[eE][+-]?\d{3}(?<=${BEFORE_VALUE}${LONG})`),
];

/** Starts a string that stands for a number. */
const MARK = String.raw`\u0000`;

/** A double prints 17 digits at most, so most 64-bit ids need no conversion to tell. */
const OVER_17_DIGITS = /^-?[1-9]\d{17,}(?<!0)$/;

const wouldChange = (source: string): boolean =>
  OVER_17_DIGITS.test(source) || String(Number(source)) !== source;

/** `JSON.parse` that rounds nothing. */
export function parseExact(text: string): unknown {
  const marked = SIGNS_OF_LONG_VALUES.some((sign) => sign.test(text))
    ? text.replace(LONG_VALUES, (whole, before, source) =>
        wouldChange(source) ? `${before}"${MARK}${source}"` : whole,
      )
    : text;
  if (marked === text) return JSON.parse(text);

  try {
    // If a replacement fell inside a string, the marked text is invalid JSON, and the slow path below is
    // taken.
    if (!text.includes(MARK)) return unmarked(JSON.parse(marked));
  } catch {
    // Fall back to a reviver, which is always right but seven times slower.
  }
  return json.parse(text, revived);
}

/** Works in place: a copy would cost as much as the parse. */
function unmarked(value: unknown): unknown {
  if (typeof value === "string") return value.charCodeAt(0) === 0 ? exactNumber(value.slice(1)) : value;
  if (Array.isArray(value)) {
    for (let index = 0; index < value.length; index++) value[index] = unmarked(value[index]);
  } else if (typeof value === "object" && value !== null) {
    const record = value as Record<string, unknown>;
    for (const key in record) {
      const field = record[key];
      const exact = unmarked(field);
      if (exact !== field) record[key] = exact;
    }
  }
  return value;
}

const revived = (_key: string, value: unknown, { source = "" }: { source?: string }): unknown =>
  typeof value === "number" && LONG_NUMBER.test(source) && wouldChange(source) ? exactNumber(source) : value;

export function isRecord(value: unknown): value is Record<string, unknown> {
  return typeof value === "object" && value !== null && !Array.isArray(value) && !isExactNumber(value);
}

/** A copy of `value` with each scalar, exact numbers included, replaced. */
export function mapScalars(value: unknown, replace: (scalar: unknown) => unknown): unknown {
  if (Array.isArray(value)) return value.map((item) => mapScalars(item, replace));
  if (!isRecord(value)) return replace(value);
  const copy = { ...value };
  for (const key in copy) copy[key] = mapScalars(copy[key], replace);
  return copy;
}

/** Rounds exact numbers to doubles, for a library that only inspects the value. */
export const approximated = (value: unknown): unknown =>
  mapScalars(value, (scalar) => (isExactNumber(scalar) ? Number(scalar.rawJSON) : scalar));
