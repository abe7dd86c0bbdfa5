import { own } from "../../formats/json/objects.ts";
import { typesOf, type Schema, type SchemaObject } from "../../formats/json-schema/schema.ts";
import { isUnabridged, isUnicodePattern, listedKeywords, type Wording } from "./keywords.ts";

export const CUT = "(Details cut.)";
export const RECURSIVE = "(Recursive: shaped as above.)";
export const NOTE_CHARS = `,"description":"${RECURSIVE}"`.length;
/** A longer `enum` is a section of its own, listed only if there is room. */
const SHORT_ENUM = 30;

/** The steps of a path that are not names: a union's branch, and each item of a list or value of a map. */
export const STEP = { branch: (index: number) => `#${index + 1}`, each: "*" };

/** A piece of a schema that is listed whole or not at all. */
export type Section = "items" | "anyOf" | "fields" | "enum";

interface Head {
  listed: SchemaObject;
  sections: Section[];
  chars: number;
}

const heads: Record<Wording, WeakMap<SchemaObject, Head>> = {
  verbatim: new WeakMap(),
  whole: new WeakMap(),
  brief: new WeakMap(),
  bare: new WeakMap(),
};

/** A schema without its sections. Its cost allows for the note that they were cut. */
export function headOf(source: SchemaObject, wording: Wording): Head {
  let head = heads[wording].get(source);
  if (head) return head;
  const listed = listedKeywords(source, wording);
  const sections: Section[] = [];
  const hasItems = source.items !== undefined || source.prefixItems !== undefined;
  if (hasItems || typesOf(source)?.includes("array")) listed.items = {};
  if (hasItems) sections.push("items");
  if (source.properties || source.patternProperties || source.required || "additionalProperties" in source) {
    sections.push("fields");
  }
  if (source.anyOf) sections.push("anyOf");
  if (source.enum && source.enum.length > SHORT_ENUM) sections.push("enum");
  else if (source.enum) listed.enum = source.enum;
  head = {
    listed,
    sections,
    chars: JSON.stringify(listed).length + 1 + (sections.length > 0 ? NOTE_CHARS : 0),
  };
  heads[wording].set(source, head);
  return head;
}

/** The object by which a section is recognised among its ancestors, to detect recursion. */
export const identityOf = (source: SchemaObject, section: Section): unknown =>
  section === "fields"
    ? (source.properties ?? source.patternProperties ?? source.additionalProperties)
    : (source[section] ?? source.prefixItems);

/** The keywords of one section. `child` lists a subschema. */
export function keywordsOf(
  source: SchemaObject,
  section: Section,
  child: (schema: Schema, step: string) => SchemaObject,
  wording: Wording,
): SchemaObject {
  const { items, prefixItems, additionalProperties: rest } = source;
  if (section === "enum") return { enum: source.enum };
  if (section === "anyOf")
    return { anyOf: source.anyOf?.map((branch, index) => child(branch, STEP.branch(index))) };
  if (section === "items") {
    return {
      ...(prefixItems && { prefixItems: prefixItems.map((item, index) => child(item, String(index))) }),
      items: child(items ?? true, STEP.each),
      ...(items === false && { maxItems: prefixItems?.length ?? 0 }),
    };
  }
  const keywords: SchemaObject = {};
  const listAll = (fields: [string, Schema][]) =>
    Object.fromEntries(fields.map(([name, field]) => [name, child(field, name)]));
  const fields = Object.entries(source.properties ?? {}).filter(([, field]) => field !== false);
  // Some clients refuse a required name that is not among the properties.
  const undeclared = (source.required ?? []).filter((name) => own(source.properties, name) === undefined);
  fields.push(
    ...undeclared.map((name): [string, Schema] => [name, source.patternProperties ? true : (rest ?? true)]),
  );
  if (fields.length > 0) keywords.properties = listAll(fields);
  if (source.required?.length) keywords.required = source.required;
  const patterns = Object.entries(source.patternProperties ?? {});
  if (!patterns.every(([pattern]) => isUnicodePattern(pattern))) return keywords;
  if (patterns.length > 0) keywords.patternProperties = listAll(patterns);
  if (typeof rest === "object") keywords.additionalProperties = child(rest, STEP.each);
  else if (rest !== undefined && isUnabridged(wording)) keywords.additionalProperties = rest;
  return keywords;
}
