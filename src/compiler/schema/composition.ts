import { isObject } from "../../formats/json/objects.ts";
import {
  branchesOf,
  fieldNames,
  limitsRest,
  listOf,
  mentionedFields,
  refOf,
  restOf,
  type Raw,
  type RawSchemas,
} from "./raw-schemas.ts";

/** Where a schema stands. One that is a part of a larger object is read differently from one that is alone. */
export interface Position {
  /** Others describe the same object, so it may neither refuse their fields nor stand for its subtypes. */
  isPart: boolean;
  /** Fields of that object which are read-only. */
  omitted: ReadonlySet<string>;
  depth: number;
}

export const ALONE: Position = { isPart: false, omitted: new Set(), depth: 0 };

const hasFields = (raw: Raw): boolean => fieldNames(raw).length > 0;
const hasShape = (raw: unknown): boolean =>
  isObject(raw) &&
  (refOf(raw) !== undefined ||
    hasFields(raw) ||
    limitsRest(raw) ||
    branchesOf(raw).length + listOf(raw.allOf).length > 0);

/** Whether several schemas contribute fields, unlike an `allOf` that only puts a description on a `$ref`. */
export function isComposite(raw: Raw): boolean {
  const sources = [
    hasFields(raw) || limitsRest(raw),
    refOf(raw) !== undefined,
    listOf(raw.oneOf).length > 0,
    listOf(raw.anyOf).length > 0,
    ...listOf(raw.allOf).map(hasShape),
  ];
  return sources.filter(Boolean).length > 1;
}

/**
 * Parts that each limit unknown fields would refuse each other's, which no author means. They are left open, and
 * the limit is put on the whole, for the fields that no part knows.
 */
export function limitOfWhole(
  raw: Raw,
  rawSchemas: RawSchemas,
): { rest: Raw | false; known: string[] } | undefined {
  const limiting = rawSchemas.withBases(raw).filter(limitsRest);
  if (limiting.length === 0) return undefined;
  const related = rawSchemas.withBranches(raw);
  const mayAddFields = (member: Raw) =>
    member.patternProperties ?? member.if ?? (!limiting.includes(member) && restOf(member));
  if (related.some(mayAddFields)) return undefined;
  const rest = limiting.map(restOf).find(isObject) ?? false;
  // A closed object would otherwise refuse a field that it requires and does not declare.
  return { rest, known: related.flatMap(rest ? fieldNames : mentionedFields) };
}
