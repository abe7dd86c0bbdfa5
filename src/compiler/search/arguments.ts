import type { Json, JsonObject } from "../../catalog/json.ts";
import { definitionName, type Schema, type SchemaObject, typesOf } from "../../catalog/schema.ts";

type Definitions = ReadonlyMap<string, Schema>;

const MOST_PARTS = 24;
const MOST_ARGUMENTS = 120;
const DEEPEST_SKETCH = 4;
const MOST_SKETCHED = 40;
const MOST_CHOICES = 8;

/** A schema and those that it is made of. With `alternatives`, also those that it may be instead. */
function partsOf(schema: Schema, definitions: Definitions, alternatives: boolean): SchemaObject[] {
  const parts = new Set<SchemaObject>();
  const add = (part: Schema | undefined) =>
    typeof part === "object" && parts.size < MOST_PARTS && parts.add(part);
  add(schema);
  for (const part of parts) {
    if (part.$ref) add(definitions.get(definitionName(part.$ref)));
    part.allOf?.forEach(add);
    const choices = part.oneOf ?? part.anyOf ?? [];
    (alternatives ? [...choices, part.items] : choices.slice(0, 1)).forEach(add);
  }
  return [...parts];
}

export interface Argument {
  name: string;
  description: string;
  values: string[];
}

/** The arguments that say something about a tool, outermost first. Those in its path repeat the path. */
export function argumentsOf(input: SchemaObject, definitions: Definitions): Argument[] {
  const found: Argument[] = [];
  const queue = [{ parts: partsOf(input, definitions, true), depth: 0 }];
  for (const { parts: outer, depth } of queue) {
    for (const [name, schema] of outer.flatMap((part) => Object.entries(part.properties ?? {}))) {
      if (found.length === MOST_ARGUMENTS) return found;
      if (depth === 0 && /^(?:path|header|cookie)Parameters$/.test(name)) continue;
      const parts = partsOf(schema, definitions, true);
      if (depth < 2) queue.push({ parts, depth: depth + 1 });
      found.push({
        name: depth === 0 && /^(?:queryParameters|requestBody)$/.test(name) ? "" : name,
        description: parts.find((part) => part.description)?.description ?? "",
        values: parts
          .flatMap((part) => part.enum ?? [part.const])
          .filter((value) => typeof value === "string"),
      });
    }
  }
  return found;
}

/** The smallest valid call, with a type or the choices in place of each value. Of alternatives, the first. */
export function sketchRequired(input: SchemaObject, definitions: Definitions): Json | undefined {
  let budget = MOST_SKETCHED;
  const sketch = (schemas: Schema[], depth: number): Json => {
    const parts = schemas.flatMap((schema) => partsOf(schema, definitions, false));
    const choices = parts
      .map((part) => part.enum ?? (part.const === undefined ? undefined : [part.const]))
      .find(Boolean);
    if (choices && choices.length <= MOST_CHOICES && choices.every((choice) => typeof choice === "string")) {
      return choices.join("|");
    }
    const type = parts.flatMap((part) => typesOf(part) ?? []).find((name) => name !== "null");
    if (depth < DEEPEST_SKETCH && budget > 0) {
      const items = parts.flatMap((part) => (part.items === undefined ? [] : [part.items]));
      if (type === "array" && items.length > 0) return [sketch(items, depth + 1)];
      const names =
        type === undefined || type === "object" ? new Set(parts.flatMap((part) => part.required ?? [])) : [];
      const fields = [...names].map((name): [string, Json] => {
        budget--;
        return [
          name,
          sketch(
            parts.flatMap((part) => (part.properties?.[name] === undefined ? [] : [part.properties[name]])),
            depth + 1,
          ),
        ];
      });
      if (fields.length > 0) return Object.fromEntries(fields) satisfies JsonObject;
    }
    return type ?? (parts.some((part) => part.properties) ? "object" : "any");
  };
  const required = sketch([input], 0);
  return typeof required === "object" ? required : undefined;
}
