/** RFC 8259, section 6, for use inside a larger pattern. */
export const JSON_NUMBER = String.raw`-?(?:0|[1-9]\d*)(?:\.\d+)?(?:[eE][+-]?\d+)?`;

const WHOLE_NUMBER = new RegExp(`^${JSON_NUMBER}$`);

export const isJsonNumber = (text: string): boolean => WHOLE_NUMBER.test(text);

/** Whether `value` is the digits of an integer beyond 2^53, which `Number` may round. */
export const isUnsafeInteger = (value: unknown): boolean =>
  typeof value === "string" && /^-?\d+$/.test(value) && !Number.isSafeInteger(Number(value));
