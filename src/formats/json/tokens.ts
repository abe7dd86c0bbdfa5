/** It also matches when unclosed, or each escaped quote in broken text would start the scan again. */
export const JSON_STRING = String.raw`"[^"\\]*(?:\\[^][^"\\]*)*"?`;
