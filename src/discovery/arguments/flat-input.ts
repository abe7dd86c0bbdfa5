import type { Flatten } from "../../formats/json-schema/flatten.ts";
import type { Schema, SchemaObject } from "../../formats/json-schema/schema.ts";
import { own } from "../../formats/json/objects.ts";
import { BODY_GROUP, groupMeant, groupsOf, groupsWith, PATH_GROUP } from "./groups.ts";

/** A signature may be cut short, so the most useful arguments come first. Headers and cookies come last. */
const ORDER = [PATH_GROUP, BODY_GROUP, "queryParameters"];

/**
 * A tool's input in its flattest form: only a name with several meanings stays in its group. What an optional
 * body requires counts as required, since many documents call every body optional.
 */
export function flatInput(input: SchemaObject, flatten: Flatten): SchemaObject {
  const groups = groupsOf(input, flatten);
  if (groups.size === 0) return input;
  const properties = new Map(Object.entries(input.properties ?? {}).filter(([name]) => !groups.has(name)));
  const required = (input.required ?? []).filter((name) => !groups.has(name));
  const placeOf = (group: string) => ORDER.indexOf(group) + 1 || ORDER.length + 1;

  for (const [group, schema] of [...groups].sort(([a], [b]) => placeOf(a) - placeOf(b))) {
    const nested: [string, Schema][] = [];
    const members = Object.entries(schema.properties ?? {});
    // Of a union, the first branch stands for what a call needs.
    const needs = [...(schema.required ?? []), ...(flatten(schema.anyOf?.[0] ?? true).required ?? [])];
    const isWanted = (name: string) => Number(needs.includes(name));
    for (const [name, member] of members.toSorted(([a], [b]) => isWanted(b) - isWanted(a))) {
      const isFlat = !own(input.properties, name) && groupMeant(groupsWith(name, groups)) === group;
      if (!isFlat) nested.push([name, member]);
      else properties.set(name, member);
      if (isFlat && schema.required?.includes(name)) required.push(name);
    }
    if (nested.length === 0) continue;
    const needed = nested.map(([name]) => name).filter((name) => schema.required?.includes(name));
    properties.set(group, { properties: Object.fromEntries(nested), required: needed });
    const isAllNested = nested.length === members.length && input.required?.includes(group);
    if (needed.length > 0 || isAllNested) required.push(group);
  }
  return { type: "object", properties: Object.fromEntries(properties), required };
}
