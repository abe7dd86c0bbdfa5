import { isRecord } from "./exact.ts";
import { own } from "./objects.ts";

/** The member that these keys lead to, if there is one. */
export const valueAt = (root: unknown, keys: readonly string[]): unknown =>
  keys.reduce((value, key) => (isRecord(value) ? own(value, key) : undefined), root);

/** A copy of `root` with `value` at these keys. */
export function withValueAt(root: unknown, [key, ...deeper]: readonly string[], value: unknown): unknown {
  if (key === undefined) return value;
  const record = isRecord(root) ? root : {};
  return { ...record, [key]: withValueAt(own(record, key), deeper, value) };
}
