/** Real documents put anything anywhere, so a field of the wrong type reads as absent. */

export type Fields = Record<string, unknown>;

/** YAML makes a number of an unquoted `404`. */
export function textIn(value: unknown): string | undefined {
  const isScalar = typeof value === "string" || typeof value === "number" || typeof value === "boolean";
  return isScalar && String(value).trim() !== "" ? String(value) : undefined;
}

export const textsIn = (value: unknown): string[] => [value].flat().flatMap((item) => textIn(item) ?? []);

/** `yes` and `no` are booleans in YAML 1.1, which many documents were written for. */
export function flagIn(value: unknown): boolean | undefined {
  const word = textIn(value) ?? "";
  if (/^(true|yes|on)$/i.test(word)) return true;
  return /^(false|no|off)$/i.test(word) ? false : undefined;
}
