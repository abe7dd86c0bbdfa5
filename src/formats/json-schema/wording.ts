import { excerpt } from "../json/path.ts";
import { own } from "../json/objects.ts";
import { didYouMean } from "../text/nearest.ts";
import { type Schema, type SchemaObject, typesOf } from "./schema.ts";

const MAX_CHOICES_SHOWN = 30;

export function whatCame(value: unknown): string {
  if (value === null) return "null";
  if (Array.isArray(value)) return `a list of ${value.length}`;
  return typeof value === "object" ? "an object" : `the ${typeof value} ${excerpt(JSON.stringify(value))}`;
}

export function choices(values: unknown[]): string {
  const shown = values.slice(0, MAX_CHOICES_SHOWN).map((value) => JSON.stringify(value));
  const rest = values.length - shown.length;
  return shown.join(", ") + (rest > 0 ? ` and ${rest} more` : "");
}

const TYPES = {
  null: "null",
  boolean: "a boolean",
  integer: "an integer",
  number: "a number",
  string: "a string",
  array: "a list",
  object: "an object",
};

const CONSTRAINTS: Record<string, (value: string) => string> = {
  pattern: (pattern) => `matching ${pattern}`,
  minLength: (count) => `of at least ${count} characters`,
  maxLength: (count) => `of at most ${count} characters`,
  minimum: (bound) => `at least ${bound}`,
  exclusiveMinimum: (bound) => `above ${bound}`,
  maximum: (bound) => `at most ${bound}`,
  exclusiveMaximum: (bound) => `below ${bound}`,
  multipleOf: (step) => `a multiple of ${step}`,
  minItems: (count) => `of at least ${count} items`,
  maxItems: (count) => `of at most ${count} items`,
  minProperties: (count) => `of at least ${count} fields`,
  maxProperties: (count) => `of at most ${count} fields`,
};

/** The keywords that `whatIsAllowed` puts into words. */
export const WORDED_KEYWORDS = [
  "type",
  "enum",
  "const",
  "uniqueItems",
  "format",
  "assertFormat",
  ...Object.keys(CONSTRAINTS),
];

export function whatIsAllowed(schema: Schema | undefined): string {
  if (typeof schema !== "object") return "";
  if (schema.const !== undefined) return JSON.stringify(schema.const);
  if (schema.enum?.length === 1) return choices(schema.enum);
  if (schema.enum) return `one of ${choices(schema.enum)}`;
  return [
    typesOf(schema)
      ?.map((type) => TYPES[type])
      .join(" or "),
    ...Object.entries(CONSTRAINTS).map(
      ([keyword, words]) => keyword in schema && words(String(schema[keyword])),
    ),
    schema.uniqueItems && "without repeats",
    schema.assertFormat && `in ${schema.format} format`,
  ]
    .filter(Boolean)
    .join(", ");
}

export function eitherOf(alternatives: (string | undefined)[]): string {
  const distinct = [...new Set(alternatives)];
  const shown = distinct.slice(0, MAX_CHOICES_SHOWN).join(", or ");
  return distinct.length > MAX_CHOICES_SHOWN ? `${shown}, or others` : shown;
}

export function unknownWords(key: string, { properties = {} }: SchemaObject): string {
  const names = Object.keys(properties);
  const holder = names.find((name) => {
    const inner = properties[name];
    return typeof inner === "object" && own(inner.properties, key) !== undefined;
  });
  const allowed = names.length > 0 ? ` Allowed: ${choices(names)}.` : " None is allowed here.";
  return `is not a known argument.${holder ? ` Put it inside "${holder}".` : didYouMean(key, names) || allowed}`;
}

export function missingWords(schema: Schema | undefined): string {
  const needed =
    typeof schema === "object" && schema.required?.length ? `, with ${choices(schema.required)}` : "";
  const allowed = whatIsAllowed(schema);
  return allowed ? `is required: ${allowed}${needed}.` : "is required.";
}
