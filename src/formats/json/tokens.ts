/**
 * A JSON string. The closing quote is optional, or an unclosed string would be scanned again from each
 * escaped quote, in quadratic time.
 */
export const JSON_STRING = String.raw`"[^"\\]*(?:\\[^][^"\\]*)*"?`;
