import { format, type Schema as LibrarySchema, validate } from "@cfworker/json-schema";
import { compilePattern } from "../text/pattern.ts";
import { definitionName, type Definitions, mapSubschemas, type Schema, type SchemaObject } from "./schema.ts";

/** The library compares every pair of items, so the uniqueness of a longer list is left to the API. */
const MAX_ITEMS_COMPARED = 1000;

/** Unions that refer to themselves can take exponential time. */
const MAX_REFERENCES_FOLLOWED = 500_000;

export class TooComplex extends Error {}

/** The library's checks that are known to be quick. Its `url` is not. */
const ASSERTED_FORMATS = new Set([
  "date",
  "time",
  "date-time",
  "email",
  "hostname",
  "ipv4",
  "ipv6",
  "uri",
  "uuid",
]);

/** The library has no hook for patterns, so each becomes a format of its own. */
function patternAsFormat(pattern: string): SchemaObject {
  const name = `pattern:${pattern}`;
  format[name] ??= compilePattern(pattern) ?? (() => true);
  return { format: name };
}

/**
 * Rewrites `patternProperties`, which the library would run as backtracking regular expressions. The result
 * is exact for one pattern in a closed object, and otherwise allows more.
 */
function patternPropertiesAsNames(schema: SchemaObject, patterns: Record<string, Schema>): SchemaObject {
  const others = schema.additionalProperties ?? true;
  schema.additionalProperties = { anyOf: [...Object.values(patterns), others] };
  if (others !== false) return {};
  const names = [
    { enum: Object.keys(schema.properties ?? {}) },
    ...Object.keys(patterns).map(patternAsFormat),
  ];
  return { propertyNames: { anyOf: names } };
}

/** For a subtype in a discriminated union: the schema of just the fields that tell it from its siblings. */
export function tagsOf(schema: SchemaObject): SchemaObject | undefined {
  if (!schema.allOf && !schema.$ref) return undefined;
  const isTag = (field: Schema) =>
    typeof field === "object" && ["enum", "not"].includes(Object.keys(field).join());
  const tags = Object.entries(schema.properties ?? {}).filter(([, field]) => isTag(field));
  return tags.length > 0 ? { properties: Object.fromEntries(tags) } : undefined;
}

/**
 * The library validates every branch of a union in full. Testing a subtype's tag first skips the wrong
 * branches.
 */
function behindItsTag(schema: SchemaObject): SchemaObject {
  const tags = tagsOf(schema);
  // oxlint-disable-next-line unicorn/no-thenable -- JSON Schema's keyword
  return tags ? { if: tags, then: schema, else: false } : schema;
}

const prepared = new WeakMap<SchemaObject, SchemaObject>();

/** The same schema, in keywords that the library checks in linear time. */
function forLibrary(original: Schema): Schema {
  if (typeof original === "boolean") return original;
  const known = prepared.get(original);
  if (known) return known;

  const { pattern, patternProperties, uniqueItems, format, ...schema } = mapSubschemas(original, forLibrary);
  const more: SchemaObject[] = [];
  if (pattern !== undefined) more.push(patternAsFormat(pattern));
  if (patternProperties) more.push(patternPropertiesAsNames(schema, patternProperties));
  if (uniqueItems) more.push({ if: { minItems: MAX_ITEMS_COMPARED + 1 }, else: { uniqueItems } });
  if (more.length > 0) schema.allOf = [...(schema.allOf ?? []), ...more];
  if (format && schema.assertFormat && ASSERTED_FORMATS.has(format)) schema.format = format;
  const gated = behindItsTag(schema);
  prepared.set(original, gated);
  return gated;
}

/** Checks values against the schemas of one server, within one bound on work. */
export class Validator {
  readonly definitions: Definitions;
  readonly #lookup: Record<string, LibrarySchema | boolean>;

  constructor(definitions: Definitions) {
    let followed = 0;
    this.definitions = definitions;
    this.#lookup = new Proxy(
      {},
      {
        get(_target, ref) {
          if (typeof ref !== "string") return undefined;
          if (++followed > MAX_REFERENCES_FOLLOWED) throw new TooComplex();
          return forLibrary(definitions(definitionName(ref)) ?? true);
        },
      },
    );
  }

  /** The library's words for the innermost fault, or undefined if `value` is valid. */
  faultIn(value: unknown, schema: Schema): string | undefined {
    return validate(value, forLibrary(schema) as LibrarySchema, "2020-12", this.#lookup).errors.at(-1)?.error;
  }

  accepts(value: unknown, schema: Schema): boolean {
    return this.faultIn(value, schema) === undefined;
  }
}
