import { fieldsOfBranches, flattener } from "../../formats/json-schema/flatten.ts";
import { typesOf, type Definitions, type Schema } from "../../formats/json-schema/schema.ts";

export interface ObjectFields {
  properties: Record<string, Schema>;
  required: string[];
  /** `additionalProperties` is explicitly true or a schema. */
  open: boolean;
}

/** The top-level fields of an object, with those of its union's branches; undefined for any other schema. */
export function objectFields(schema: Schema, definitions: Definitions): ObjectFields | undefined {
  const flatten = flattener(definitions);
  const whole = flatten(schema);
  if (typesOf(whole)?.includes("object") === false) return undefined;
  const branches = (whole.anyOf ?? [])
    .map(flatten)
    .filter((branch) => typesOf(branch)?.includes("object") ?? true);
  const shapes = [whole, ...branches];
  if (!shapes.some((shape) => shape.type ?? shape.properties ?? shape.additionalProperties)) return undefined;

  const properties = new Map(Object.entries(whole.properties ?? {}));
  for (const [name, alternatives] of fieldsOfBranches(branches)) {
    const [first = true] = alternatives;
    const field = alternatives.length === 1 ? first : { anyOf: alternatives };
    const shared = properties.get(name) ?? true;
    properties.set(name, shared === true ? field : shared);
  }
  return {
    properties: Object.fromEntries(properties),
    required: whole.required ?? [],
    open: shapes.some((shape) => Boolean(shape.additionalProperties)),
  };
}
