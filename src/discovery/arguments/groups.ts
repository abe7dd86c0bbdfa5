import { type Flatten, withBranchFields } from "../../formats/json-schema/flatten.ts";
import type { SchemaObject } from "../../formats/json-schema/schema.ts";
import { own } from "../../formats/json/objects.ts";

export const PATH_GROUP = "pathParameters";
export const BODY_GROUP = "requestBody";
export const PARAMETER_GROUPS = [PATH_GROUP, "queryParameters", "headerParameters", "cookieParameters"];
const GROUPS = [...PARAMETER_GROUPS, BODY_GROUP];

const knownGroups = new WeakMap<SchemaObject, Map<string, SchemaObject>>();

/** The objects of a tool's input whose members may also be written flat, beside them. */
export function groupsOf(input: SchemaObject, flatten: Flatten): Map<string, SchemaObject> {
  const known = knownGroups.get(input);
  if (known) return known;
  const groups = new Map<string, SchemaObject>();
  knownGroups.set(input, groups);
  // If the input takes any name, a flat name is already an argument of its own.
  if (input.additionalProperties !== false) return groups;
  for (const name of GROUPS) {
    const group = withBranchFields(own(input.properties, name) ?? true, flatten);
    if (Object.keys(group.properties ?? {}).length > 0) groups.set(name, group);
  }
  return groups;
}

/** The groups that have a member of this name. */
export const groupsWith = (name: string, groups: Map<string, SchemaObject>): string[] =>
  GROUPS.filter((group) => own(groups.get(group)?.properties, name));

/** Which of these groups a flat name means. No call works without its path, so that comes before the others. */
export function groupMeant(candidates: string[]): string | undefined {
  if (candidates.includes(PATH_GROUP)) return PATH_GROUP;
  return candidates.length === 1 ? candidates[0] : undefined;
}
