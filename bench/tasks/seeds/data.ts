import { createHash } from "node:crypto";

export const range = (length: number): number[] => Array.from({ length }, (_, index) => index + 1);

/** A number below `limit` that is the same on every run, and follows no pattern that a model could guess. */
export const draw = (key: string, limit: number): number =>
  createHash("sha256").update(key).digest().readUInt32BE() % limit;

export const pick = <T>(key: string, choices: T[]): T => choices[draw(key, choices.length)] as T;
