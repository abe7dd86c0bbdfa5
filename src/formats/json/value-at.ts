import { isRecord } from "./exact.ts";
import { own } from "./objects.ts";

/** The member that these keys lead to, if there is one. */
export const valueAt = (root: unknown, keys: readonly string[]): unknown =>
  keys.reduce((value, key) => (isRecord(value) ? own(value, key) : undefined), root);
