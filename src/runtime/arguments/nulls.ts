import type { Tool } from "../../catalog/tool.ts";
import { referencesIn } from "../../catalog/value.ts";
import { PARAMETER_GROUPS } from "../../discovery/arguments/groups.ts";
import type { Schema } from "../../formats/json-schema/schema.ts";
import { isObject, own } from "../../formats/json/objects.ts";
import type { Input } from "../core/call.ts";

const hasNull = (value: unknown): boolean => isObject(value) && Object.values(value).includes(null);

/** Models often send `null` for what they mean to leave out. In a body's fields it is data, and stays. */
export function withoutNullParameters(input: Input, tool: Tool): Input {
  if (!hasNull(input) && !Object.values(input).some(hasNull)) return input;

  const body = tool.request?.body?.value;
  const fields =
    body?.kind === "object"
      ? body.fields.map(([, value]) => value)
      : body?.kind === "array"
        ? body.items
        : [];
  const data = new Set(
    fields.flatMap(referencesIn).map((ref) => (ref.kind === "input" ? ref.path[0] : undefined)),
  );

  const prune = (group: Input, schema: Schema | undefined, isRoot: boolean): Input => {
    const { required, properties } = typeof schema === "object" ? schema : {};
    const entries = Object.entries(group).flatMap(([name, value]) => {
      if (isRoot && data.has(name)) return [[name, value]];
      if (value === null && own(properties, name) !== undefined && !required?.includes(name)) return [];
      const isGroup = isRoot && PARAMETER_GROUPS.includes(name) && isObject(value);
      return [[name, isGroup ? prune(value, own(properties, name), false) : value]];
    });
    return Object.fromEntries(entries) as Input;
  };
  return prune(input, tool.input, true);
}
