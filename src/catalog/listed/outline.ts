import { own } from "../json.ts";
import { typesOf, type Schema, type SchemaObject } from "../schema.ts";
import type { Flatten } from "./flatten.ts";
import { addNote, isUnicodePattern, listedKeywords, type Wording } from "./keywords.ts";

const CUT = "(Details cut.)";
const RECURSIVE = "(Recursive: shaped as above.)";
const NOTE_CHARS = `,"description":"${RECURSIVE}"`.length;
const DEEPEST_LEVEL = 30;
/** A longer `enum` waits its turn, so that it cannot crowd out its neighbours. */
const SHORT_ENUM = 30;

/** A piece of a schema that is listed whole or not at all. */
type Part = "items" | "anyOf" | "fields" | "enum";

interface Node {
  source: SchemaObject;
  listed: SchemaObject;
  parts: Part[];
  parent?: Node;
  level: number;
}

interface Head {
  listed: SchemaObject;
  parts: Part[];
  chars: number;
}

const heads: Record<Wording, WeakMap<SchemaObject, Head>> = {
  whole: new WeakMap(),
  brief: new WeakMap(),
  bare: new WeakMap(),
};

/** A schema without its parts. Its cost allows for the note that they were cut. */
function headOf(source: SchemaObject, wording: Wording): Head {
  let head = heads[wording].get(source);
  if (head) return head;
  const listed = listedKeywords(source, wording);
  const parts: Part[] = [];
  const hasItems = source.items !== undefined || source.prefixItems !== undefined;
  if (hasItems || typesOf(source)?.includes("array")) listed.items = {};
  if (hasItems) parts.push("items");
  if (source.properties || source.patternProperties || source.required || "additionalProperties" in source) {
    parts.push("fields");
  }
  if (source.anyOf) parts.push("anyOf");
  if (source.enum && source.enum.length > SHORT_ENUM) parts.push("enum");
  else if (source.enum) listed.enum = source.enum;
  head = { listed, parts, chars: JSON.stringify(listed).length + 1 + (parts.length > 0 ? NOTE_CHARS : 0) };
  heads[wording].set(source, head);
  return head;
}

/** What makes a part the same as one further up. */
const identityOf = (source: SchemaObject, part: Part): unknown =>
  part === "fields"
    ? (source.properties ?? source.patternProperties ?? source.additionalProperties)
    : (source[part] ?? source.prefixItems);

function repeatsAncestor({ source, parent }: Node, part: Part): boolean {
  const identity = identityOf(source, part);
  if (typeof identity !== "object") return false;
  for (let above = parent; above; above = above.parent) {
    if (identityOf(above.source, part) === identity) return true;
  }
  return false;
}

/** The keywords of one part. `child` lists a subschema. */
function keywordsOf(
  source: SchemaObject,
  part: Part,
  child: (schema: Schema) => SchemaObject,
  wording: Wording,
): SchemaObject {
  const { items, prefixItems, additionalProperties: rest } = source;
  if (part === "enum") return { enum: source.enum };
  if (part === "anyOf") return { anyOf: source.anyOf?.map(child) };
  if (part === "items") {
    return {
      ...(prefixItems && { prefixItems: prefixItems.map(child) }),
      items: child(items ?? true),
      ...(items === false && { maxItems: prefixItems?.length ?? 0 }),
    };
  }
  const keywords: SchemaObject = {};
  const listAll = (fields: [string, Schema][]) =>
    Object.fromEntries(fields.map(([name, field]) => [name, child(field)]));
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
  if (typeof rest === "object") keywords.additionalProperties = child(rest);
  else if (rest !== undefined && wording === "whole") keywords.additionalProperties = rest;
  return keywords;
}

/**
 * A self-contained schema of about `maxChars` that allows whatever `root` allows. It is filled in level by
 * level, so what does not fit is the deepest detail, and the work is bounded by `maxChars`.
 */
export function outline(
  root: SchemaObject,
  flatten: Flatten,
  maxChars: number,
  wording: Wording,
): SchemaObject {
  const head = headOf(root, wording);
  const top: Node = { source: root, listed: { ...head.listed }, parts: head.parts, level: 0 };
  const queue = [top];
  const unions: SchemaObject[] = [];
  let room = maxChars - head.chars;

  /** The nodes that the part brings, or undefined if it does not fit. */
  function add(node: Node, part: Part, childWording: Wording, isForced: boolean): Node[] | undefined {
    const children: Node[] = [];
    let chars = 0;
    const frame = keywordsOf(
      node.source,
      part,
      (schema) => {
        if (chars <= room) chars += headOf(flatten(schema), childWording).chars - 2;
        return {};
      },
      wording,
    );
    if (chars <= room) chars += JSON.stringify(frame).length;
    if (chars > room && !isForced) return undefined;
    room -= chars;
    const keywords = keywordsOf(
      node.source,
      part,
      (schema) => {
        const source = flatten(schema);
        const { listed, parts } = headOf(source, childWording);
        const child = { source, listed: { ...listed }, parts, parent: node, level: node.level + 1 };
        if (listed.description === node.listed.description) delete child.listed.description;
        if (parts.length > 0) children.push(child);
        return child.listed;
      },
      wording,
    );
    Object.assign(node.listed, keywords);
    if (part === "anyOf") unions.push(node.listed);
    return children;
  }

  function expand(node: Node): void {
    room += NOTE_CHARS;
    let note: string | undefined;
    for (const part of node.parts) {
      if (part !== "enum" && repeatsAncestor(node, part)) {
        note = RECURSIVE;
        continue;
      }
      // A tool's own arguments are always named.
      const isForced = node === top && part === "fields";
      const isInReach = isForced || (node.level < DEEPEST_LEVEL && room > 2 * NOTE_CHARS);
      let children = isInReach ? add(node, part, wording, false) : undefined;
      if (!children) note = CUT;
      if (isInReach && wording === "whole") children ??= add(node, part, "brief", false);
      if (isInReach) children ??= add(node, part, "bare", isForced);
      // An array's items are no deeper, to a reader, than the array.
      for (const child of children ?? []) {
        if (child.parts.includes("items") && child.parts.length === 1) expand(child);
        else queue.push(child);
      }
    }
    if (note === undefined) return;
    addNote(node.listed, note);
    room -= NOTE_CHARS;
  }

  for (const node of queue) expand(node);
  for (const union of unions.toReversed()) {
    union.anyOf = [...new Map(union.anyOf?.map((branch) => [JSON.stringify(branch), branch])).values()];
  }
  return top.listed;
}
