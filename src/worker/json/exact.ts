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
const MAY_HOLD_LONG_NUMBER = /(?:^|[:,[])\s*-?(?:[\d.]{16}|[\d.]+[eE][+-]?\d{3})/;

function keepLongNumbers(_key: string, value: unknown, { source = "" }: { source?: string }): unknown {
  const mayHaveRounded =
    typeof value === "number" && String(value) !== source && MAY_HOLD_LONG_NUMBER.test(source);
  return mayHaveRounded ? exactNumber(source) : value;
}

export const mayHoldExactNumbers = (text: string): boolean => MAY_HOLD_LONG_NUMBER.test(text);

/** `JSON.parse` that rounds nothing. Reviving is slow, so it is done only where it may matter. */
export function parseExact(text: string): unknown {
  return mayHoldExactNumbers(text) ? json.parse(text, keepLongNumbers) : JSON.parse(text);
}

export function isRecord(value: unknown): value is Record<string, unknown> {
  return typeof value === "object" && value !== null && !Array.isArray(value) && !isExactNumber(value);
}

/** A copy of `value` with each scalar, exact numbers included, replaced. */
export function mapScalars(value: unknown, replace: (scalar: unknown) => unknown): unknown {
  if (Array.isArray(value)) return value.map((item) => mapScalars(item, replace));
  if (!isRecord(value)) return replace(value);
  return Object.fromEntries(Object.entries(value).map(([key, item]) => [key, mapScalars(item, replace)]));
}

/** For a library that knows only doubles, and whose answer does not hold the numbers. */
export const approximated = (value: unknown): unknown =>
  mapScalars(value, (scalar) => (isExactNumber(scalar) ? Number(scalar.rawJSON) : scalar));
