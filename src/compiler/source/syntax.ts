import { lineFinder } from "./lines.ts";
import type { Positions } from "./positions.ts";

export const MAX_FILE_MEGABYTES = 100;
export const MAX_DEPTH = 256;

export const TOO_DEEP = `Values are nested more than ${MAX_DEPTH} levels deep, which is the limit.`;

export const duplicateKey = (key: string): string =>
  `The key ${JSON.stringify(key)} appears twice in one object. Remove or rename one of them.`;

/** Why a text cannot be read, and on which line. */
export class SyntaxFault extends Error {
  readonly line: number;

  constructor(text: string, offset: number, message: string) {
    super(message);
    this.line = lineFinder(text)(offset);
  }
}

export interface Parsed {
  data: unknown;
  /** Scans the text a second time. It is lazy because most builds never need a position. */
  positions(): Positions;
}
