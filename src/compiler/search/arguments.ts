import type { Flatten } from "../../formats/json-schema/flatten.ts";
import type { Schema, SchemaObject } from "../../formats/json-schema/schema.ts";

const MOST_ARGUMENTS = 120;
const DEEPEST_ARGUMENT = 3;
const MOST_ALTERNATIVES = 24;

/** Not indexed: path parameters repeat the path, and headers are mostly the same for every tool. */
const UNINDEXED_GROUP = /^(?:path|header|cookie)Parameters$/;
const GROUP = /^(?:queryParameters|requestBody)$/;

export interface Argument {
  name: string;
  description: string;
  values: string[];
}

const choicesOf = (schema: SchemaObject): string[] =>
  (schema.enum ?? [schema.const]).filter((value) => typeof value === "string");

/** The arguments that say something about a tool, outermost first. */
export function argumentsOf(input: SchemaObject, flatten: Flatten): Argument[] {
  const formsOf = (schema: Schema) => {
    const forms = new Set([flatten(schema)]);
    for (const { anyOf = [], items = false } of forms) {
      for (const form of [...anyOf, items]) {
        if (form && forms.size < MOST_ALTERNATIVES) forms.add(flatten(form));
      }
    }
    return [...forms];
  };
  const found: Argument[] = [];
  const queue = [{ outer: formsOf(input), depth: 1 }];
  for (const { outer, depth } of queue) {
    for (const [name, schema] of outer.flatMap((form) => Object.entries(form.properties ?? {}))) {
      if (found.length === MOST_ARGUMENTS) return found;
      if (UNINDEXED_GROUP.test(name)) continue;
      const forms = formsOf(schema);
      if (depth < DEEPEST_ARGUMENT) queue.push({ outer: forms, depth: depth + 1 });
      found.push({
        name: GROUP.test(name) ? "" : name,
        description: forms.find((form) => form.description)?.description ?? "",
        values: forms.flatMap(choicesOf),
      });
    }
  }
  return found;
}
