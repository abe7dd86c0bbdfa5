import { type Schema, type SchemaObject, typesOf } from "../../formats/json-schema/schema.ts";

/** Signatures read like JavaScript: `{id:int,note?,size?:'s'|'m',…}`. A name without a type is a string. */

export const MORE = "…";
export const STRING = "string";

const TYPE_NAMES: Record<string, string> = { integer: "int", boolean: "bool" };
const SHOWN_FORMATS = new Set(["date", "date-time"]);
const SAMPLED_CHOICES = 2;

const literal = (value: unknown): string =>
  typeof value === "string" && /^[^'\\\n]*$/.test(value) ? `'${value}'` : JSON.stringify(value);

export const keyOf = (name: string): string => (/^[a-z_$][\w$]*$/i.test(name) ? name : literal(name));

export const typed = (key: string, type: string): string => (type === STRING ? key : `${key}:${type}`);

export const pagedResult = (shape: string | undefined, isPaged: boolean): string | undefined =>
  isPaged ? `paged ${shape ?? ""}`.trim() : shape || undefined;

/** The choices, or a sample if they take over `maxChars`; without choices, the type. */
export function scalarOf(schema: SchemaObject, maxChars: number): string {
  const choices = (schema.const === undefined ? schema.enum : [schema.const])
    ?.slice(0, maxChars)
    .filter((value) => value !== null)
    .map(literal);
  if (choices?.length) {
    const all = choices.join("|");
    if (all.length <= maxChars) return all;
    const sample = choices.slice(0, SAMPLED_CHOICES).filter((choice) => choice.length < maxChars);
    return [...sample, MORE].join("|");
  }
  if (schema.contentEncoding === "base64") return "base64";
  if (schema.format && SHOWN_FORMATS.has(schema.format)) return schema.format.replace("-", "");
  const types = typesOf(schema)?.filter((type) => type !== "null");
  return types?.map((type) => TYPE_NAMES[type] ?? type).join("|") || "any";
}

export const fieldsOf = ({ properties = {} }: SchemaObject): [string, Schema][] =>
  Object.entries(properties).filter(([, field]) => field !== false);

/** For a server's instructions. */
export const SIGNATURE_NOTATION =
  "In a signature ? is optional, an untyped argument is a string, and … is more that describe_tool shows.";
