import { isObject } from "../../catalog/json.ts";
import type { SchemaObject } from "../../catalog/schema.ts";
import { branchesOf, fieldNames, isClosed, listOf, mentionedFields, refOf, type Raw } from "./vendor.ts";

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
  (refOf(raw) !== undefined || hasFields(raw) || branchesOf(raw).length + listOf(raw.allOf).length > 0);

/** Whether several schemas contribute fields, unlike an `allOf` that only puts a description on a `$ref`. */
export function isComposite(raw: Raw): boolean {
  const sources = [
    hasFields(raw) || isClosed(raw),
    refOf(raw) !== undefined,
    listOf(raw.oneOf).length > 0,
    listOf(raw.anyOf).length > 0,
    ...listOf(raw.allOf).map(hasShape),
  ];
  return sources.filter(Boolean).length > 1;
}

/**
 * Parts that each refuse unknown fields would refuse each other's, which no author means. They are left open,
 * and the whole refuses the fields that none of them knows. A field that is only required counts as known.
 */
export function closeWhole(whole: SchemaObject, family: Raw[], omitted: ReadonlySet<string>): void {
  if (family.some((member) => member.additionalProperties || member.patternProperties || member.if)) return;
  const known = family.flatMap((member) => mentionedFields(member));
  const placeholders = known.filter((name) => !omitted.has(name)).map((name) => [name, true]);
  whole.properties = { ...Object.fromEntries(placeholders), ...whole.properties };
  whole.additionalProperties = false;
}
