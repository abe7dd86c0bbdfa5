import {
  definitionName,
  type Definitions,
  mapSubschemas,
  type Schema,
  type SchemaObject,
} from "../../formats/json-schema/schema.ts";

/** Keywords whose subschemas are applied to the same value, rather than to a field or item of it. */
const IN_PLACE = new Set(["allOf", "anyOf", "oneOf", "not", "if", "then", "else", "dependentSchemas"]);

/** `schema` and the subschemas that apply to the same value, innermost first. */
function inPlaceSchemas(schema: Schema, found: SchemaObject[] = []): SchemaObject[] {
  if (typeof schema === "boolean") return found;
  mapSubschemas(schema, (subschema, [keyword]) => {
    if (IN_PLACE.has(keyword)) inPlaceSchemas(subschema, found);
    return subschema;
  });
  found.push(schema);
  return found;
}

/**
 * Deletes each `$ref` that leads back to its own definition without going into the value, since a validator
 * would follow it for ever. Returns the schemas that held one.
 */
export function cutCycles(names: Iterable<string>, definitions: Definitions): SchemaObject[] {
  const unvisited = new Set(names);
  // Start from the first name, so that the schema which an operation refers to is left whole.
  const stack = [...unvisited].reverse().map((name) => ({ name, leaving: false }));
  const ancestors = new Set<string>();
  const cut: SchemaObject[] = [];
  for (let step = stack.pop(); step; step = stack.pop()) {
    const { name } = step;
    if (step.leaving) ancestors.delete(name);
    if (!unvisited.delete(name)) continue;
    ancestors.add(name);
    stack.push({ name, leaving: true });
    for (const schema of inPlaceSchemas(definitions(name) ?? true)) {
      if (schema.$ref === undefined) continue;
      const target = definitionName(schema.$ref);
      stack.push({ name: target, leaving: false });
      if (!ancestors.has(target)) continue;
      delete schema.$ref;
      cut.push(schema);
    }
  }
  return cut;
}
