import { posix } from "node:path";
import { unescape as decode } from "node:querystring";
import { isObject } from "../../catalog/json.ts";
import type { Place, Problems } from "../problems.ts";
import { parseSource, readProjectFile } from "../source/read.ts";
import { type DataPath, type Source, valueAt } from "../source/source.ts";
import { type Fields, objectIn } from "./fields.ts";

/** A value and where it is written. */
export interface Located<T = unknown> {
  value: T;
  source: Source;
  path: DataPath;
}

export class BrokenReference extends Error {}

const MAX_CHAIN = 100;
const HAS_SCHEME = /^([a-z][a-z\d+.-]*:|\/\/)/i;
/** A discriminator's mapping holds references and schema names alike. */
const LOOKS_LIKE_REFERENCE = /[#/]|\.(json|ya?ml)$/i;

/**
 * Follows `$ref`s through a document and the project's files that it names, reading each on first use.
 * Other files' references are respelt as the entry document would write them, so a reference needs no base.
 */
export class References {
  readonly #entry: Source;
  readonly #projectDir: string;
  readonly #problems: Problems;
  /** A file, or why it cannot be used. */
  readonly #files = new Map<string, Source | string>();
  readonly #targets = new Map<string, Located | BrokenReference>();
  readonly #landmarks = new Map<Source, Map<string, DataPath>>();

  constructor(entry: Source, projectDir: string, problems: Problems) {
    this.#entry = entry;
    this.#projectDir = projectDir;
    this.#problems = problems;
    this.#files.set(entry.file, entry);
  }

  /** What `ref` points at, if anything. */
  find(ref: string): unknown {
    const target = this.#target(ref);
    return target instanceof BrokenReference ? undefined : target.value;
  }

  /** A broken reference is reported once, where it is written. */
  #target(ref: string): Located | BrokenReference {
    let target = this.#targets.get(ref);
    if (!target) {
      const found = this.#search(ref);
      target = typeof found === "string" ? this.#report(ref, found) : found;
      this.#targets.set(ref, target);
    }
    return target;
  }

  /** The objects from `start` to the end of its chain of references. */
  chain(start: Located): Located<Fields>[] {
    const links = [{ ...start, value: objectIn(start.value) }];
    for (let ref = links[0]?.value.$ref; typeof ref === "string"; ref = links.at(-1)?.value.$ref) {
      if (links.length > MAX_CHAIN)
        throw this.#report(ref, `it leads in a circle, or through over ${MAX_CHAIN} others`);
      const next = this.#target(ref);
      if (next instanceof BrokenReference) throw next;
      links.push({ ...next, value: objectIn(next.value) });
    }
    return links;
  }

  /** The object that `value` is or refers to. What is written beside a `$ref` wins. */
  follow(value: unknown): Fields {
    if (!isObject(value) || typeof value.$ref !== "string") return objectIn(value);
    const links = this.chain({ value, source: this.#entry, path: [] });
    const { $ref: _, ...fields } = links.reduce<Fields>((outer, link) => ({ ...link.value, ...outer }), {});
    return fields;
  }

  /** The value at the end of `ref`, or why there is none. */
  #search(ref: string): Located | string {
    const [address, fragment] = splitReference(ref);
    const start = this.#resource(address);
    if (typeof start === "string") return start;
    const { source } = start;
    const path =
      fragment === "" || fragment.startsWith("/")
        ? pointerSpellings(fragment)
            .map((keys) => [...start.path, ...keys])
            .find((keys) => valueAt(source.data, keys) !== undefined)
        : this.#landmarksOf(source).get(`$anchor ${fragment}`);
    return path
      ? { value: valueAt(source.data, path), source, path }
      : `${source.file} has nothing at #${fragment}`;
  }

  /** A file, or a schema that has `address` as its `$id`. */
  #resource(address: string): Omit<Located, "value"> | string {
    if (address === "") return { source: this.#entry, path: [] };
    const local = this.#relativeToSelf(address);
    const source = HAS_SCHEME.test(local)
      ? "the build reads no network. Save that file in the project and refer to it by its path"
      : this.#file(local === "" ? this.#entry.file : joinPath(this.#entry.file, decode(local)));
    if (typeof source !== "string") return { source, path: [] };
    return this.#landmark(`$id ${address}`) ?? this.#landmark(`$id ${posix.basename(address)}`) ?? source;
  }

  /** OpenAPI 3.2's `$self` is the address under which a document and its neighbours know each other. */
  #relativeToSelf(address: string): string {
    const self = objectIn(this.#entry.data).$self;
    if (typeof self !== "string") return address;
    if (address === self || address === posix.basename(self)) return "";
    const folder = self.slice(0, self.lastIndexOf("/") + 1);
    return address.startsWith(folder) ? address.slice(folder.length) : address;
  }

  #file(file: string): Source | string {
    let source = this.#files.get(file);
    if (source === undefined) {
      const read = readProjectFile(this.#projectDir, file);
      source =
        "text" in read
          ? (parseSource(read.file, read.text, this.#problems) ?? `${read.file} cannot be parsed`)
          : `${read.file} ${read.failure}`;
      if (typeof source !== "string") this.#respell(source);
      this.#files.set(file, source);
    }
    return source;
  }

  #respell(source: Source): void {
    const fromEntry = (ref: string): string => {
      if (HAS_SCHEME.test(ref)) return ref;
      const [address, fragment] = splitReference(ref);
      const file = address === "" ? source.file : joinPath(source.file, decode(address));
      const route = posix.isAbsolute(file) ? file : posix.relative(posix.dirname(this.#entry.file), file);
      const prefix = file === this.#entry.file ? "" : route.replace(/[%#]/g, encodeURIComponent);
      return prefix !== "" && fragment === "" ? prefix : `${prefix}#${fragment}`;
    };
    eachObject(source.data, (object) => {
      if (typeof object.$ref === "string") object.$ref = fromEntry(object.$ref);
      if (typeof object.propertyName !== "string" || !isObject(object.mapping)) return;
      for (const [tag, ref] of Object.entries(object.mapping)) {
        if (typeof ref === "string" && LOOKS_LIKE_REFERENCE.test(ref)) object.mapping[tag] = fromEntry(ref);
      }
    });
  }

  #report(ref: string, cause: string): BrokenReference {
    const message = `The $ref ${JSON.stringify(ref)} cannot be followed: ${cause}.`;
    const found = this.#landmark(`$ref ${ref}`);
    const place: Place = found?.source.placeOf([...found.path, "$ref"]) ?? this.#entry.placeOf([]);
    this.#problems.warn(place, message);
    return new BrokenReference(message);
  }

  #landmark(key: string): Omit<Located, "value"> | undefined {
    for (const source of this.#files.values()) {
      if (typeof source === "string") continue;
      const path = this.#landmarksOf(source).get(key);
      if (path) return { source, path };
    }
    return undefined;
  }

  /** Where each `$ref`, `$id` and `$anchor` of a file first stands. */
  #landmarksOf(source: Source): Map<string, DataPath> {
    const known = this.#landmarks.get(source);
    if (known) return known;
    const landmarks = new Map<string, DataPath>();
    eachObject(source.data, (object, path) => {
      for (const keyword of ["$ref", "$id", "$anchor"]) {
        const name = object[keyword];
        if (typeof name !== "string") continue;
        for (const spelling of keyword === "$id" ? [name, posix.basename(name)] : [name]) {
          if (!landmarks.has(`${keyword} ${spelling}`)) landmarks.set(`${keyword} ${spelling}`, [...path]);
        }
      }
    });
    this.#landmarks.set(source, landmarks);
    return landmarks;
  }
}

function splitReference(ref: string): [address: string, fragment: string] {
  const hash = ref.indexOf("#");
  return hash < 0 ? [ref, ""] : [ref.slice(0, hash), ref.slice(hash + 1)];
}

/** A pointer should be percent-encoded, but a name with a `%` in it often is not. */
function pointerSpellings(fragment: string): DataPath[] {
  return [decode(fragment), fragment].map((pointer) =>
    pointer
      .split("/")
      .slice(1)
      .map((key) => key.replaceAll("~1", "/").replaceAll("~0", "~")),
  );
}

function joinPath(referrer: string, address: string): string {
  return posix.isAbsolute(address) ? address : posix.join(posix.dirname(referrer), address);
}

/** Visits an object that YAML aliases share only once. `path` is reused between calls. */
function eachObject(data: unknown, visit: (object: Fields, path: DataPath) => void): void {
  const seen = new Set<object>();
  const path: string[] = [];
  function walk(value: unknown): void {
    if (typeof value !== "object" || value === null || seen.has(value)) return;
    seen.add(value);
    if (isObject(value)) visit(value, path);
    for (const [key, child] of Object.entries(value)) {
      path.push(key);
      walk(child);
      path.pop();
    }
  }
  walk(data);
}
