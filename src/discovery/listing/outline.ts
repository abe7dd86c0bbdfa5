import type { SchemaObject } from "../../formats/json-schema/schema.ts";
import type { Flatten } from "../../formats/json-schema/flatten.ts";
import { addNote, isUnabridged, type Wording } from "./keywords.ts";
import { CUT, headOf, identityOf, keywordsOf, NOTE_CHARS, RECURSIVE, type Section } from "./sections.ts";

const DEEPEST_LEVEL = 30;

export interface OutlineOptions {
  /** The note at a cut, by the dotted path that leads there. */
  noteFor?(path: string): string;
  /** How many levels of names to show at most. */
  levels?: number;
  /** The root's own members or choices are shown whole, whatever room they take. */
  keepsTopLevel?: boolean;
}

interface Node {
  source: SchemaObject;
  listed: SchemaObject;
  sections: Section[];
  parent?: Node;
  level: number;
  path: string;
}

function repeatsAncestor({ source, parent }: Node, section: Section): boolean {
  const identity = identityOf(source, section);
  if (typeof identity !== "object") return false;
  for (let above = parent; above; above = above.parent) {
    if (identityOf(above.source, section) === identity) return true;
  }
  return false;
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
  { noteFor = () => CUT, levels = DEEPEST_LEVEL, keepsTopLevel = false }: OutlineOptions = {},
): SchemaObject {
  const head = headOf(root, wording);
  const top: Node = { source: root, listed: { ...head.listed }, sections: head.sections, level: 0, path: "" };
  const queue = [top];
  const unions: SchemaObject[] = [];
  let room = maxChars - head.chars;

  /** The nodes that the section brings, or undefined if it does not fit. */
  function add(node: Node, section: Section, childWording: Wording, isForced: boolean): Node[] | undefined {
    const children: Node[] = [];
    let chars = 0;
    const frame = keywordsOf(
      node.source,
      section,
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
      section,
      (schema, step) => {
        const source = flatten(schema);
        const { listed, sections } = headOf(source, childWording);
        const path = node === top ? step : `${node.path}.${step}`;
        const child = { source, listed: { ...listed }, sections, parent: node, level: node.level + 1, path };
        if (listed.description === node.listed.description) delete child.listed.description;
        if (sections.length > 0) children.push(child);
        return child.listed;
      },
      wording,
    );
    Object.assign(node.listed, keywords);
    if (section === "anyOf") unions.push(node.listed);
    return children;
  }

  function expand(node: Node): void {
    room += NOTE_CHARS;
    let note: string | undefined;
    for (const section of node.sections) {
      if (section !== "enum" && repeatsAncestor(node, section)) {
        note = RECURSIVE;
        continue;
      }
      // A tool's own arguments are always named.
      const isForced = node === top && section === "fields";
      const isKept = node === top && keepsTopLevel;
      const isInReach = isForced || isKept || (node.level < levels && room > 2 * NOTE_CHARS);
      let children = isInReach ? add(node, section, wording, isKept) : undefined;
      if (!children) note = noteFor(node.path);
      if (isInReach && isUnabridged(wording)) children ??= add(node, section, "brief", false);
      if (isInReach) children ??= add(node, section, "bare", isForced);
      // An array's items are expanded at once, as if they were on the array's own level.
      for (const child of children ?? []) {
        if (child.sections.includes("items") && child.sections.length === 1) expand(child);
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
