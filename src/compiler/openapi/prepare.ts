import { posix } from "node:path";
import { isObject } from "../../formats/json/objects.ts";
import type { DataPath, Source } from "../source/source.ts";
import { followPointer, isPointer, pointerTo, splitReference } from "./address.ts";
import type { Fields } from "./fields.ts";

/**
 * Where each `$ref`, `$id` and `$anchor` of a file first occurs, by keyword and value: `"$anchor name"`.
 * A schema's own definition is under `"local #/$defs/name"`, and is undefined if several have that name.
 */
export type ReferenceIndex = Map<string, DataPath | undefined>;

/** A discriminator's mapping holds references and schema names alike. */
const LOOKS_LIKE_REFERENCE = /[#/]|\.(json|ya?ml)$/i;

const OWN_DEFINITION = /^\/(\$defs|definitions)\//;

/**
 * Indexes a file, and rewrites in place whatever depends on a value's position: relative `$ref`s, and the
 * spelling of numbers. `rebase` makes one of this file's references relative to the entry document.
 */
export function prepareFile(source: Source, rebase: (ref: string) => string): ReferenceIndex {
  const index: ReferenceIndex = new Map();
  // YAML aliases share objects, and a reference must not be rebased twice.
  const seen = new Set<object>();
  const path: string[] = [];

  function mark(keyword: string, name: unknown): void {
    if (typeof name === "string" && !index.has(`${keyword} ${name}`))
      index.set(`${keyword} ${name}`, [...path]);
  }

  function markLocalDefinitions(schema: Fields): void {
    for (const keyword of ["$defs", "definitions"]) {
      if (!isObject(schema[keyword])) continue;
      for (const name of Object.keys(schema[keyword])) {
        const key = `local #/${keyword}/${name}`;
        index.set(key, index.has(key) ? undefined : [...path, keyword, name]);
      }
    }
  }

  /** Inside a schema that has an `$id`, a pointer starts at that schema. */
  function respell(ref: string, scope: DataPath | undefined): string {
    const [address, fragment] = splitReference(ref);
    if (address !== "" || !isPointer(fragment)) return rebase(ref);
    const target = (scope && followPointer(source.data, scope, fragment)) ?? inPastedSchema(fragment);
    return rebase(target ? `#${pointerTo(target)}` : ref);
  }

  /**
   * A schema pasted in from its own file often still has `#/$defs/…` pointers that are relative to itself.
   */
  function inPastedSchema(pointer: string): DataPath | undefined {
    if (!OWN_DEFINITION.test(pointer) || followPointer(source.data, [], pointer)) return undefined;
    for (let depth = path.length; depth > 0; depth--) {
      const target = followPointer(source.data, path.slice(0, depth), pointer);
      if (target) return target;
    }
    return undefined;
  }

  function visit(object: Fields, scope: DataPath | undefined): void {
    if (typeof object.$ref === "string") object.$ref = respell(object.$ref, scope);
    mark("$ref", object.$ref);
    for (const name of [object.$anchor, object.$dynamicAnchor]) mark("$anchor", name);
    if (typeof object.$id === "string")
      for (const name of [object.$id, posix.basename(object.$id)]) mark("$id", name);
    markLocalDefinitions(object);
    if (object.type === "string") keepSpelling(object, source, path);
    if (typeof object.propertyName !== "string" || !isObject(object.mapping)) return;
    for (const [tag, ref] of Object.entries(object.mapping)) {
      if (typeof ref === "string" && LOOKS_LIKE_REFERENCE.test(ref))
        object.mapping[tag] = respell(ref, scope);
    }
  }

  function walk(value: unknown, outerScope?: DataPath): void {
    if (typeof value !== "object" || value === null || seen.has(value)) return;
    seen.add(value);
    const fields = value as Fields;
    const scope = typeof fields.$id === "string" ? [...path] : outerScope;
    visit(fields, scope);
    for (const key in fields) {
      path.push(key);
      walk(fields[key], scope);
      path.pop();
    }
  }

  walk(source.data);
  return index;
}

/** An unquoted `enum: [1.0]` of a string schema means "1.0", which the number 1 no longer tells. */
function keepSpelling(schema: Fields, source: Source, path: DataPath): void {
  const spelt = (value: unknown, ...keys: DataPath): unknown =>
    typeof value === "number" ? source.textOf([...path, ...keys]) : value;
  for (const keyword of ["const", "default"]) {
    if (keyword in schema) schema[keyword] = spelt(schema[keyword], keyword);
  }
  if (Array.isArray(schema.enum))
    schema.enum = schema.enum.map((value, index) => spelt(value, "enum", index));
}
