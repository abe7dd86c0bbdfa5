import type { Place } from "../problems.ts";

/** The keys and indexes that lead to a value inside a file. */
export type DataPath = readonly (string | number)[];

/** A parsed JSON or YAML file. */
export interface Source {
  /** Relative to the project, with forward slashes. */
  file: string;
  data: unknown;
  /** Where `path` is written or, if it is not, its nearest ancestor. Costs nothing until called. */
  placeOf(path: DataPath): Place;
}
