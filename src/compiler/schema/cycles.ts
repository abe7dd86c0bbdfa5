import { definitionName, mapSubschemas, type Schema } from "../../formats/json-schema/schema.ts";

/** Keywords whose subschemas are applied to the same value, rather than to a field or item of it. */
const IN_PLACE = new Set(["allOf", "anyOf", "oneOf", "not", "if", "then", "else", "dependentSchemas"]);

function keepInPlaceRefs(schema: Schema, keep: (name: string) => boolean): Schema {
  if (typeof schema === "boolean") return schema;
  const copy = mapSubschemas(schema, (subschema, [keyword]) =>
    IN_PLACE.has(keyword) ? keepInPlaceRefs(subschema, keep) : subschema,
  );
  if (copy.$ref !== undefined && !keep(definitionName(copy.$ref))) delete copy.$ref;
  return copy;
}

/** Removes each `$ref` that would bring a validator back to where it was, with the same value, for ever. */
export function cutCycles(names: Iterable<string>, definitions: Map<string, Schema>): void {
  const unvisited = new Set(names);
  // The first name is popped first, so that the schema which an operation names keeps all its parts.
  const stack = [...unvisited].reverse().map((name) => ({ name, leaving: false }));
  const ancestors = new Set<string>();
  for (let step = stack.pop(); step; step = stack.pop()) {
    const { name } = step;
    if (step.leaving) ancestors.delete(name);
    if (!unvisited.delete(name)) continue;
    ancestors.add(name);
    stack.push({ name, leaving: true });
    const cut = keepInPlaceRefs(definitions.get(name) ?? true, (next) => {
      stack.push({ name: next, leaving: false });
      return !ancestors.has(next);
    });
    definitions.set(name, cut);
  }
}
