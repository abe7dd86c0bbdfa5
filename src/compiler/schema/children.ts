import { isObject, objectIn } from "../../formats/json/objects.ts";
import { isUnicodePattern } from "../../discovery/listing/keywords.ts";
import type { Schema, SchemaObject } from "../../formats/json-schema/schema.ts";
import { hasItemChoices } from "./values.ts";
import { isTrue, namesIn, type Raw } from "./raw-schemas.ts";

export type Convert = (raw: unknown) => Schema;

export const isSchema = (raw: unknown): boolean => isObject(raw) || typeof raw === "boolean";

const convertAll = (entries: [string, unknown][], convert: Convert): Record<string, Schema> =>
  Object.fromEntries(entries.map(([name, raw]) => [name, convert(raw)]));

/** The keywords about an object's fields, less those that are `omitted`. */
export function fieldKeywords(raw: Raw, omitted: ReadonlySet<string>, convert: Convert): SchemaObject {
  const schema: SchemaObject = {};
  const isOffered = (name: string) => !omitted.has(name);
  const fields = Object.entries(objectIn(raw.properties)).filter(([name]) => isOffered(name));
  if (isObject(raw.properties)) schema.properties = convertAll(fields, convert);
  const readOnlyNames = Object.keys(objectIn(raw.properties)).filter((name) => !isOffered(name));
  if (readOnlyNames.length > 0) schema.readOnlyNames = readOnlyNames;
  const flagged = fields.filter(([, field]) => isTrue(objectIn(field).required)).map(([name]) => name);
  const required = new Set([...namesIn(raw.required), ...flagged].filter(isOffered));
  if (required.size > 0) schema.required = [...required];

  const patterns = Object.entries(objectIn(raw.patternProperties));
  const usable = patterns.filter(([pattern]) => isUnicodePattern(pattern));
  if (usable.length > 0) schema.patternProperties = convertAll(usable, convert);
  // With a pattern dropped, we cannot tell which fields are additional, so all are allowed.
  if (usable.length < patterns.length) schema.additionalProperties = true;
  else if (isSchema(raw.additionalProperties))
    schema.additionalProperties = convert(raw.additionalProperties);
  if (isSchema(raw.propertyNames)) schema.propertyNames = convert(raw.propertyNames);

  const needs = Object.entries({ ...objectIn(raw.dependencies), ...objectIn(raw.dependentRequired) })
    .filter(([, names]) => Array.isArray(names))
    .map(([name, names]) => [name, [...new Set(namesIn(names).filter(isOffered))]]);
  if (needs.length > 0) schema.dependentRequired = Object.fromEntries(needs);
  return schema;
}

export function itemKeywords(raw: Raw, convert: Convert): SchemaObject {
  const schema: SchemaObject = {};
  let { items, prefixItems } = raw;
  if (Array.isArray(items)) {
    // `items: [x]` is nearly always a mistake for `items: x`.
    [prefixItems, items] = items.length === 1 ? [undefined, items[0]] : [items, raw.additionalItems];
  }
  if (hasItemChoices(raw)) items = { enum: raw.enum, ...objectIn(items) };
  if (Array.isArray(prefixItems) && prefixItems.length > 0) schema.prefixItems = prefixItems.map(convert);
  if (isSchema(items)) schema.items = convert(items);
  if (isSchema(raw.contains)) schema.contains = convert(raw.contains);
  return schema;
}

/** The keywords that put a condition on the value as a whole. */
export function conditionKeywords(raw: Raw, convertTest: Convert, convertPart: Convert): SchemaObject {
  const schema: SchemaObject = {};
  if (isSchema(raw.not)) {
    const refused = convertTest(raw.not);
    // If all its keywords were dropped, `not: {}` would refuse every value.
    const isLost = Object.keys(refused).length === 0 && Object.keys(objectIn(raw.not)).length > 0;
    if (!isLost) schema.not = refused;
  }
  if (isSchema(raw.if)) {
    schema.if = convertTest(raw.if);
    for (const keyword of ["then", "else"])
      if (isSchema(raw[keyword])) schema[keyword] = convertPart(raw[keyword]);
  }
  const dependents = Object.entries({
    ...objectIn(raw.dependencies),
    ...objectIn(raw.dependentSchemas),
  }).filter(([, dependent]) => isSchema(dependent));
  if (dependents.length > 0) schema.dependentSchemas = convertAll(dependents, convertPart);
  return schema;
}
