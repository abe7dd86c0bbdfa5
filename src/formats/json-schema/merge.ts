import { own } from "../json/objects.ts";
import { typesOf, type Schema, type SchemaObject, type SchemaType } from "./schema.ts";

const LOWER_BOUNDS = ["minimum", "exclusiveMinimum", "minLength", "minItems", "minProperties"];
const UPPER_BOUNDS = ["maximum", "exclusiveMaximum", "maxLength", "maxItems", "maxProperties"];

function both(first: Schema | undefined, second: Schema): Schema {
  if (first === undefined || first === true || first === second) return second;
  return second === true ? first : { allOf: [first, second] };
}

function bothMaps(first: Record<string, Schema>, second: Record<string, Schema>): Record<string, Schema> {
  const merged = Object.entries(second).map(([name, schema]) => [name, both(own(first, name), schema)]);
  return { ...first, ...Object.fromEntries(merged) };
}

function commonTypes(first: SchemaType[], second: SchemaType[]): SchemaType[] {
  const fits = (types: SchemaType[], type: SchemaType) =>
    types.includes(type) || (type === "integer" && types.includes("number"));
  return [...new Set([...first, ...second])].filter((type) => fits(first, type) && fits(second, type));
}

/**
 * One schema that allows whatever both `base` and `over` allow. Where that cannot be expressed exactly, it
 * allows more, never less. On a conflict, such as two descriptions, `over` wins.
 */
export function merge(base: SchemaObject, over: SchemaObject): SchemaObject {
  const merged = { ...base, ...over };
  const types = commonTypes(typesOf(base) ?? [], typesOf(over) ?? []);
  if (types.length > 0) merged.type = types.length === 1 ? types[0] : types;
  if (base.enum && over.enum) {
    const allowed = new Set(base.enum.map((value) => JSON.stringify(value)));
    const common = over.enum.filter((value) => allowed.has(JSON.stringify(value)));
    if (common.length > 0) merged.enum = common;
  }
  for (const [keywords, tighter] of [
    [LOWER_BOUNDS, Math.max],
    [UPPER_BOUNDS, Math.min],
  ] as const) {
    for (const keyword of keywords) {
      const [first, second] = [base[keyword], over[keyword]];
      if (typeof first === "number" && typeof second === "number") merged[keyword] = tighter(first, second);
    }
  }
  if (base.required && over.required) merged.required = [...new Set([...base.required, ...over.required])];
  for (const keyword of ["properties", "patternProperties"] as const) {
    const [first, second] = [base[keyword], over[keyword]];
    if (first && second) merged[keyword] = bothMaps(first, second);
  }
  if (base.prefixItems && over.prefixItems) merged.items = over.items ?? true;
  else if (over.items !== undefined) merged.items = both(base.items, over.items);
  return merged;
}

/** For a schema that is not composed of others. */
export function admitNull(schema: SchemaObject): SchemaObject {
  const { const: only, ...widened } = schema;
  const types = typesOf(schema);
  if (types && !types.includes("null")) widened.type = [...types, "null"];
  const choices = only === undefined ? schema.enum : [only];
  if (choices) widened.enum = choices.includes(null) ? choices : [...choices, null];
  return widened;
}
