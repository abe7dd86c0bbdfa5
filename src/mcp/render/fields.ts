import { isRecord } from "../../formats/json/exact.ts";

/** Keeps only the dotted `paths`. A path passes through lists, so `items.id` is every item's id. */
export function pickFields(value: unknown, paths: string[]): unknown {
  if (Array.isArray(value)) return value.map((item) => pickFields(item, paths));
  if (!isRecord(value)) return value;
  const fields = Object.entries(value).flatMap(([key, field]) => {
    if (paths.includes(key)) return [[key, field]];
    const deeper = paths
      .filter((path) => path[key.length] === "." && path.startsWith(key))
      .map((path) => path.slice(key.length + 1));
    return deeper.length > 0 && typeof field === "object" ? [[key, pickFields(field, deeper)]] : [];
  });
  return Object.fromEntries(fields);
}
