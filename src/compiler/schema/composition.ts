import { isObject, listIn } from "../../formats/json/objects.ts";
import {
  branchesOf,
  fieldNames,
  limitsRest,
  mentionedFields,
  refOf,
  restOf,
  type Raw,
  type RawSchemas,
} from "./raw-schemas.ts";

/** How a schema is used: alone, or as a part of a composition such as `allOf`. */
export interface SchemaUse {
  /**
   * Other schemas describe the same object, so this one must not refuse their fields or become a union of its
   * subtypes.
   */
  isPart: boolean;
  /** Fields of that object which are read-only. */
  omitted: ReadonlySet<string>;
  depth: number;
}

export const ALONE: SchemaUse = { isPart: false, omitted: new Set(), depth: 0 };

const hasFields = (raw: Raw): boolean => fieldNames(raw).length > 0;
const hasShape = (raw: unknown): boolean =>
  isObject(raw) &&
  (refOf(raw) !== undefined ||
    hasFields(raw) ||
    limitsRest(raw) ||
    branchesOf(raw).length + listIn(raw.allOf).length > 0);

/** Whether several schemas contribute fields, unlike an `allOf` that only puts a description on a `$ref`. */
export function isComposite(raw: Raw): boolean {
  const sources = [
    hasFields(raw) || limitsRest(raw),
    refOf(raw) !== undefined,
    listIn(raw.oneOf).length > 0,
    listIn(raw.anyOf).length > 0,
    ...listIn(raw.allOf).map(hasShape),
  ];
  return sources.filter(Boolean).length > 1;
}

/**
 * The `additionalProperties` of a whole composition, and the fields that its parts declare. Left on each
 * part, it would refuse the other parts' fields, which no author means.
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
