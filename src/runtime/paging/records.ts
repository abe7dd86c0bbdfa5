import { isRecord } from "../../formats/json/exact.ts";
import { own } from "../../formats/json/objects.ts";
import { valueAt } from "../../formats/json/value-at.ts";
import { chooseRecords } from "../../policy/paging-names.ts";
import { hashOf } from "./token.ts";

const MAX_DEPTH = 4;
/** An object with more members is data, not the wrapping of a list. */
export const MAX_MEMBERS = 40;

function listsIn(value: unknown, path: string[]): string[][] {
  if (Array.isArray(value)) return [path];
  if (!isRecord(value) || path.length === MAX_DEPTH) return [];
  const keys = Object.keys(value);
  return keys.length > MAX_MEMBERS ? [] : keys.flatMap((key) => listsIn(value[key], [...path, key]));
}

/** Where the records are. `expected` is where the build or an earlier look found them. */
export function findRecords(value: unknown, expected?: string[]): string[] | undefined {
  if (expected && Array.isArray(valueAt(value, expected))) return expected;
  const lists = listsIn(value, []);
  const ofObjects = lists.filter((path) => isRecord((valueAt(value, path) as unknown[])[0]));
  return chooseRecords(lists) ?? chooseRecords(ofObjects);
}

/** Whether a response is a single resource with an id. Its lists are then fields of it, not pages. */
export const isResource = (value: unknown): boolean =>
  idOf(value) !== undefined || (isRecord(value) && idOf(value.data) !== undefined);

/** Some APIs leave an empty list out, and some report a failure with a 200. */
export const isEmptyPage = (value: unknown): boolean =>
  value === null ||
  (isRecord(value) &&
    ![value.ok, value.success].includes(false) &&
    !(value.error ?? value.errors ?? value.message ?? value.detail) &&
    listsIn(value, []).every((path) => (valueAt(value, path) as unknown[]).length === 0) &&
    Object.values(value).every((member) => !isRecord(member) || !Object.values(member).some(isRecord)));

export const idOf = (record: unknown, name?: string): unknown =>
  isRecord(record)
    ? ((name ? own(record, name) : (record.id ?? record._id ?? record.uuid)) ?? undefined)
    : undefined;

/** By ids where they tell records apart, since other members may change between two requests. */
export function hashesOf(
  records: unknown[],
  idName?: string,
): { page: number; firstId?: number; lastId?: number } {
  const ids = records.map((record) => idOf(record, idName));
  const areDistinct = ids.length > 0 && !ids.includes(undefined) && new Set(ids).size === ids.length;
  return areDistinct
    ? { page: hashOf(ids), firstId: hashOf(ids[0]), lastId: hashOf(ids.at(-1)) }
    : { page: hashOf(records) };
}
