import { exactNumber, isExactNumber, mapScalars, parseExact } from "../../formats/json/exact.ts";
import { isUnsafeInteger } from "../../formats/json/numbers.ts";
import type { Input } from "../core/call.ts";

const unrounded = new WeakSet<object>();

/** Reads arguments that, unlike a client's, were written by something that rounds no integer. */
export function parseUnrounded(json: string): Input {
  const input = parseExact(json);
  if (!/\d{16}/.test(json)) return input as Input;
  return mapScalars(input, (scalar) => {
    const value =
      typeof scalar === "number" && isUnsafeInteger(String(scalar)) ? exactNumber(String(scalar)) : scalar;
    if (isExactNumber(value)) unrounded.add(value);
    return value;
  }) as Input;
}

export const isUnrounded = (value: unknown): boolean => isExactNumber(value) && unrounded.has(value);
