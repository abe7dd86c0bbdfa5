import { type Json, own } from "../../../formats/json/objects.ts";
import { flattener } from "../../../formats/json-schema/flatten.ts";
import { type RequestPlan, valuesOf } from "../../../catalog/request.ts";
import type { Definitions, Schema, SchemaObject } from "../../../formats/json-schema/schema.ts";
import type { Tool } from "../../../catalog/tool.ts";
import { referencesIn } from "../../../catalog/value.ts";

/** A model that is shown `dryRun: {default: true}` leaves it out, so a default that the operator wrote is sent. */
export function defaultOf(schema: Schema, definitions: Definitions): Json | undefined {
  // `default: null` is how generators say that there is none.
  return flattener(definitions)(schema).default ?? undefined;
}

export function defaultsOfMembers({ properties = {} }: SchemaObject, definitions: Definitions) {
  const entries = Object.entries(properties).map(([name, member]) => [name, defaultOf(member, definitions)]);
  return Object.fromEntries(entries.filter(([, value]) => value !== undefined)) as Record<string, Json>;
}

/**
 * Defaults for nested references such as `{{input.options.dryRun}}`, which apply even if `options` is absent.
 * The absent object itself is not built from defaults, since sending it could overwrite stored data.
 */
export function defaultsOfReferences(input: Schema, request: RequestPlan, definitions: Definitions) {
  const memberOf = (schema: Schema, key: string) =>
    own(flattener(definitions)(schema).properties, key) ?? true;
  const defaults: Tool["defaults"] = [];
  for (const reference of valuesOf(request).flatMap(referencesIn)) {
    if (reference.kind !== "input" || reference.path.length < 2) continue;
    const value = defaultOf(reference.path.reduce(memberOf, input), definitions);
    if (value !== undefined) defaults.push({ path: reference.path, value });
  }
  return defaults.length > 0 ? defaults : undefined;
}
