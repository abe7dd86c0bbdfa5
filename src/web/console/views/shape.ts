import { type Schema, typesOf } from "../../../formats/json-schema/schema.ts";
import { cutText } from "../../../formats/text/cut.ts";

const DEEPEST = 3;
const MOST_CHOICES = 4;
const MOST_MEMBERS = 12;
const MAX_CHARS = 600;

/** What a JSON box takes, such as `[{"sku": string, "count"?: integer}]`. `schema` is listed, so it has no `$ref`. */
export const shapeOf = (schema: Schema): string => cutText(written(schema, 0), MAX_CHARS);

const few = (texts: string[], most: number): string[] =>
  texts.length > most ? [...texts.slice(0, most), "…"] : texts;

function written(schema: Schema | undefined, depth: number): string {
  if (typeof schema !== "object") return "any";
  const { properties, required = [], items, anyOf } = schema;
  const choices = schema.const === undefined ? schema.enum : [schema.const];
  if (choices)
    return few(
      choices.map((choice) => JSON.stringify(choice)),
      MOST_CHOICES,
    ).join(" | ");
  if (properties) {
    if (depth >= DEEPEST) return "{…}";
    const members = Object.entries(properties)
      .sort(([a], [b]) => Number(required.includes(b)) - Number(required.includes(a)))
      .map(
        ([name, member]) => `"${name}"${required.includes(name) ? "" : "?"}: ${written(member, depth + 1)}`,
      );
    return `{${few(members, MOST_MEMBERS).join(", ")}}`;
  }
  if (anyOf)
    return few([...new Set(anyOf.map((branch) => written(branch, depth)))], MOST_CHOICES).join(" | ");
  return items ? `[${written(items, depth)}]` : (typesOf(schema)?.join(" | ") ?? "any");
}
