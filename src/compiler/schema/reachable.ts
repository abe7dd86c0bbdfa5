import { definitionName, mapSubschemas, type Schema } from "../../formats/json-schema/schema.ts";

/** The names of the definitions that `schema` itself refers to. */
export function referencedNames(schema: Schema, names = new Set<string>()): Set<string> {
  if (typeof schema === "boolean") return names;
  if (schema.$ref !== undefined) names.add(definitionName(schema.$ref));
  mapSubschemas(schema, (subschema) => {
    referencedNames(subschema, names);
    return subschema;
  });
  return names;
}

export function reachableDefinitions(
  roots: Iterable<Schema>,
  definitions: Map<string, Schema>,
): Map<string, Schema> {
  const names = new Set<string>();
  for (const root of roots) referencedNames(root, names);
  const reached = new Map<string, Schema>();
  // Iterating a set also visits what is added on the way.
  for (const name of names) {
    const definition = definitions.get(name);
    if (definition === undefined) continue;
    reached.set(name, definition);
    referencedNames(definition, names);
  }
  return reached;
}
