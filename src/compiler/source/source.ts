import { own } from "../../formats/json/objects.ts";
import type { Place } from "./problems.ts";

/** The keys and indexes that lead to a value inside a file. */
export type DataPath = readonly (string | number)[];

/** A parsed JSON or YAML file. */
export interface Source {
  /** Relative to the project, with forward slashes. */
  file: string;
  /** An integer beyond 2^53 is its digit string, so that it is not rounded. */
  data: unknown;
  /** Where `path` is written or, if it is not, its nearest ancestor. Costs nothing until called. */
  placeOf(path: DataPath): Place;
  /** The string, number or boolean at `path` as it was written: `1.10`, not `1.1`. */
  textOf(path: DataPath): string | undefined;
  /** Whether `path` was written as a number, even if it is too long to be one in `data`. */
  isBareNumber(path: DataPath): boolean;
  /** Whether `line`, a part of some string, was written as several lines, which YAML has joined with spaces. */
  isFolded(line: string): boolean;
}

/** What is at `path` inside `data`, if anything. */
export function valueAt(data: unknown, path: DataPath): unknown {
  let value = data;
  for (const key of path) {
    if (typeof value !== "object" || value === null) return undefined;
    value = own(value as Record<string, unknown>, String(key));
  }
  return value;
}
