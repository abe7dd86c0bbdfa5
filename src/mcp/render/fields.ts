import { isRecord } from "../../formats/json/exact.ts";
import { LEADS_ON } from "../../formats/json/members.ts";
import { excerpt } from "../../formats/json/path.ts";
import { valueAt } from "../../formats/json/value-at.ts";
import { listed } from "./notes.ts";
import { longestList } from "./records.ts";

const leadsInto = (path: string, key: string): boolean => path[key.length] === "." && path.startsWith(key);

/** Keeps only the dotted `paths`. A path passes through lists, so `items.id` is every item's id. */
export function pickFields(value: unknown, paths: string[]): unknown {
  if (Array.isArray(value)) return value.map((item) => pickFields(item, paths));
  if (!isRecord(value)) return value;
  const fields = Object.entries(value).flatMap(([key, field]) => {
    if (paths.includes(key)) return [[key, field]];
    const deeper = paths.filter((path) => leadsInto(path, key)).map((path) => path.slice(key.length + 1));
    return deeper.length > 0 && typeof field === "object" ? [[key, pickFields(field, deeper)]] : [];
  });
  return Object.fromEntries(fields);
}

/** What stands where `path` goes astray. Nothing if it is found, or ends in nulls or empty lists alone. */
function alternativesTo(path: string, values: unknown[], prefix = ""): string[] {
  const records = values.flat(Infinity).filter(isRecord);
  if (records.some((record) => Object.hasOwn(record, path))) return [];
  const keys = [...new Set(records.flatMap((record) => Object.keys(record)))];
  const key = keys.find((each) => leadsInto(path, each));
  const inner = key === undefined ? [] : records.map((record) => record[key]);
  if (key === undefined || !inner.some((each) => typeof each === "object"))
    return keys.map((each) => prefix + each);
  return alternativesTo(path.slice(key.length + 1), inner, `${prefix}${key}.`);
}

/** `value` is absent if no path matches. */
export function chooseFields(root: unknown, fields: string[], recordsPath = longestList(root)?.path) {
  const written = fields.map((path) => path.replace(/\[\*?\]/g, "").replace(/^\$?\./, ""));
  const isIn = (value: unknown, path: string) => alternativesTo(path, [value]).length === 0;
  const records = recordsPath?.length ? valueAt(root, recordsPath) : undefined;
  const prefix = `${recordsPath?.join(".")}.`;
  const ofRecords = records ? written.filter((path) => !path.startsWith(prefix) && isIn(records, path)) : [];
  // `["name"]` of `{total, items}` means each item's name.
  const meansRecords = ofRecords.some((path) => !isIn(root, path));
  const missing = written.filter((path) => !isIn(root, path) && !(meansRecords && ofRecords.includes(path)));

  const notes = [];
  if (missing.length > 0) {
    const asked = missing.slice(0, 5).flatMap((path) => (records ? [path, prefix + path] : [path]));
    const there = new Set(asked.flatMap((path) => alternativesTo(path, [root])));
    notes.push(`No field matches ${listed(missing.map(excerpt))}. There are: ${listed([...there])}.`);
  }
  if (missing.length === written.length) return { notes };
  const keys = meansRecords ? Object.keys(root as object) : [];
  const envelope = keys.filter(
    (key) => key !== recordsPath?.[0] && (LEADS_ON.test(key) || /total|count/i.test(key)),
  );
  const implied = meansRecords ? ofRecords.map((path) => prefix + path) : [];
  return { value: pickFields(root, [...written, ...envelope, ...implied]), notes };
}
