import { type Json, own } from "../../formats/json/objects.ts";
import type { Flatten } from "../../formats/json-schema/flatten.ts";
import { type Schema, type SchemaObject, typesOf } from "../../formats/json-schema/schema.ts";

const MOST_ARGUMENTS = 120;
const DEEPEST_ARGUMENT = 3;
const MOST_ALTERNATIVES = 24;
const DEEPEST_SKETCH = 4;
const MOST_SKETCHED = 40;
const MOST_CHOICES = 8;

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

/**
 * The required arguments, with a type or the choices in place of each value. A union shows its first branch.
 */
export function sketchRequired(input: SchemaObject, flatten: Flatten): Json | undefined {
  let room = MOST_SKETCHED;
  const sketch = (schema: Schema, depth: number): Json => {
    const whole = flatten(schema);
    const first = flatten(whole.anyOf?.[0] ?? true);
    const form = { ...first, ...whole };
    const choices = choicesOf(form);
    if (choices.length > 0 && choices.length <= MOST_CHOICES) return choices.join("|");
    const type = typesOf(form)?.find((name) => name !== "null") ?? (form.properties ? "object" : "any");
    if (depth === DEEPEST_SKETCH || room <= 0) return type;
    if (type === "array" && form.items) return [sketch(form.items, depth + 1)];
    const names = [...new Set([...(whole.required ?? []), ...(first.required ?? [])])];
    if (names.length === 0 || (type !== "object" && type !== "any")) return type;
    room -= names.length;
    const fieldOf = (name: string) => own(whole.properties, name) ?? own(first.properties, name) ?? true;
    return Object.fromEntries(names.map((name) => [name, sketch(fieldOf(name), depth + 1)]));
  };
  const required = sketch(input, 0);
  return typeof required === "object" ? required : undefined;
}
