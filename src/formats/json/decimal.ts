import { type ExactNumber, isExactNumber, parseExact } from "./exact.ts";

/** Arithmetic on JSON's numbers as the decimals that they were written as. */

export type Numeric = number | ExactNumber;

export const isNumeric = (value: unknown): value is Numeric =>
  typeof value === "number" || isExactNumber(value);

/** `1e999999999` is short to write and would fill the memory. */
const MAX_DIGITS = 2000;
/** How many digits are kept of a quotient that does not end. */
const QUOTIENT_DIGITS = 34;

export const nearestDouble = (number: Numeric): number =>
  typeof number === "number" ? number : Number(number.rawJSON);

/** The number is `sign` × `digits` × 10^`exponent`, with no zero at either end of `digits`. */
function partsOf(number: Numeric): { sign: number; digits: string; exponent: number } {
  const text = typeof number === "number" ? String(number) : number.rawJSON;
  const [, minus, whole = "", fraction = "", power = 0] =
    /^(-?)(\d+)(?:\.(\d+))?(?:e(.+))?$/i.exec(text) ?? [];
  const padded = (whole + fraction).replace(/^0+/, "");
  const digits = padded.replace(/(?<!0)0+$/, "");
  if (digits === "") return { sign: 0, digits, exponent: 0 };
  return {
    sign: minus ? -1 : 1,
    digits,
    exponent: Number(power) - fraction.length + padded.length - digits.length,
  };
}

/** Negative, zero or positive. */
export function compare(a: Numeric, b: Numeric): number {
  // Rounding keeps order, so only numbers that round alike need their digits read.
  const rough = nearestDouble(a) - nearestDouble(b);
  if (rough || (typeof a === "number" && typeof b === "number")) return rough;
  const [x, y] = [partsOf(a), partsOf(b)];
  const magnitude = x.digits.length + x.exponent - (y.digits.length + y.exponent);
  return x.sign - y.sign || x.sign * (magnitude || Number(x.digits > y.digits) - Number(x.digits < y.digits));
}

/** Both as integers, and the power of ten that they are to be divided by. */
function aligned(a: Numeric, b: Numeric): [bigint, bigint, number] {
  const parts = [partsOf(a), partsOf(b)];
  const scale = Math.max(0, ...parts.map(({ exponent }) => -exponent));
  const [x = 0n, y = 0n] = parts.map(({ sign, digits, exponent }) => {
    if (Math.max(scale, digits.length + exponent) > MAX_DIGITS) throw new RangeError("Too many digits.");
    return BigInt(sign) * BigInt(digits) * 10n ** BigInt(exponent + scale);
  });
  return [x, y, scale];
}

function scaled(integer: bigint, scale: number): Numeric {
  const digits = String(integer < 0n ? -integer : integer).padStart(scale + 1, "0");
  const fraction = digits.slice(digits.length - scale).replace(/(?<!0)0+$/, "");
  return parseExact(
    `${integer < 0n ? "-" : ""}${digits.slice(0, digits.length - scale)}${fraction && "."}${fraction}`,
  ) as Numeric;
}

const isSmall = (number: Numeric): number is number => Number.isSafeInteger(number);

export function add(a: Numeric, b: Numeric): Numeric {
  if (isSmall(a) && isSmall(b) && isSmall(a + b)) return a + b;
  const [x, y, scale] = aligned(a, b);
  return scaled(x + y, scale);
}

export function multiply(a: Numeric, b: Numeric): Numeric {
  if (isSmall(a) && isSmall(b) && isSmall(a * b)) return a * b;
  const [x, y, scale] = aligned(a, b);
  return scaled(x * y, 2 * scale);
}

export const negate = (number: Numeric): Numeric => multiply(number, -1);

/** A quotient that does not end is cut: to a double if both are short, and otherwise after `QUOTIENT_DIGITS`. */
export function divide(a: Numeric, b: Numeric): Numeric {
  const [x, y] = aligned(a, b);
  const scale = QUOTIENT_DIGITS + String(y).length;
  const dividend = x * 10n ** BigInt(scale);
  const quotient = scaled(dividend / y, scale);
  const isShort = [a, b].every((number) => typeof number === "number" && Math.abs(number) < 2 ** 53);
  return isShort && dividend % y !== 0n ? nearestDouble(quotient) : quotient;
}

export function floorDivide(a: Numeric, b: Numeric): Numeric {
  const [x, y] = aligned(a, b);
  return scaled(x / y - (x % y !== 0n && x < 0n !== y < 0n ? 1n : 0n), 0);
}

export function remainder(a: Numeric, b: Numeric): Numeric {
  const [x, y, scale] = aligned(a, b);
  return scaled(x % y, scale);
}
