import type { RateLimit } from "../../catalog/tool.ts";

const BYTES_PER_TOKEN = 4;
const encoder = new TextEncoder();

/** What a caller is given: texts, and files. */
export type Given = (string | Uint8Array)[];

export const countsTokens = (limit?: RateLimit): boolean =>
  (limit?.tokensPerMinute ?? limit?.tokensPerDay) !== undefined;

/** By UTF-8 bytes, since a character of Chinese is about a token, and one of English a quarter. */
export const estimateTokens = (given: Given): number =>
  Math.ceil(
    given.reduce((sum, part) => sum + (typeof part === "string" ? encoder.encode(part) : part).length, 0) /
      BYTES_PER_TOKEN,
  );
