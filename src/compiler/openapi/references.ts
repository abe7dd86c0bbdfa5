import { dirname, posix, relative, resolve, sep } from "node:path";
import { isObject, objectIn } from "../../formats/json/objects.ts";
import { Problems } from "../source/problems.ts";
import { parseSource, readProjectFile } from "../source/read.ts";
import { type DataPath, type Source, valueAt } from "../source/source.ts";
import { fileAt, followPointer, isPointer, isRemote, splitReference } from "./address.ts";
import type { Fields } from "./fields.ts";
import { type ReferenceIndex, prepareFile } from "./prepare.ts";

interface Location {
  source: Source;
  path: DataPath;
}

/** A value and where it is written. */
export interface Located<T = unknown> extends Location {
  value: T;
}

export class BrokenReference extends Error {}

const MAX_CHAIN = 100;

/** Follows `$ref`s through a document and the project's files that it names, reading each on first use. */
export class References {
  readonly #entry: Source;
  readonly #projectDir: string;
  readonly #problems: Problems;
  /** A file, or why it cannot be used. */
  readonly #files = new Map<string, Source | string>();
  readonly #unparsable = new Set<string>();
  readonly #indexes = new Map<Source, ReferenceIndex>();
  readonly #targets = new Map<string, Located | BrokenReference>();

  constructor(entry: Source, projectDir: string, problems: Problems) {
    this.#entry = entry;
    this.#projectDir = projectDir;
    this.#problems = problems;
    this.#files.set(entry.file, entry);
    this.#indexes.set(
      entry,
      prepareFile(entry, (ref) => ref),
    );
  }

  /** A broken reference is reported once, where it is written. */
  target(ref: string): Located | BrokenReference {
    let target = this.#targets.get(ref);
    if (!target) {
      const found = this.#search(ref);
      target = typeof found === "string" ? (this.#guess(ref) ?? this.#report(ref, found)) : found;
      this.#targets.set(ref, target);
    }
    return target;
  }

  /** The value at `ref`, for a reader that can do without it: a broken reference is not reported. */
  peek(ref: string): unknown {
    const known = this.#targets.get(ref);
    if (known) return known instanceof BrokenReference ? undefined : known.value;
    if (!this.#canBeParsed(splitReference(ref)[0])) return undefined;
    const found = this.#search(ref);
    const target = typeof found === "string" ? this.#guess(ref) : found;
    if (target) this.#targets.set(ref, target);
    return target?.value;
  }

  /** As `follow`, but a broken reference stands for an empty object and is not reported. */
  peekAtEnd(value: unknown): Fields {
    let fields = objectIn(value);
    for (let links = 0; typeof fields.$ref === "string" && links < MAX_CHAIN; links++) {
      const { $ref, ...beside } = fields;
      fields = { ...objectIn(this.peek($ref)), ...beside };
    }
    return fields;
  }

  /** The objects from `start` to the end of its chain of references. */
  chain(start: Located): Located<Fields>[] {
    const links = [{ ...start, value: objectIn(start.value) }];
    for (let ref = links[0]?.value.$ref; typeof ref === "string"; ref = links.at(-1)?.value.$ref) {
      const next =
        links.length > MAX_CHAIN
          ? this.#report(ref, `it leads in a circle, or through over ${MAX_CHAIN} others`)
          : this.target(ref);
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
    const path = isPointer(fragment)
      ? followPointer(source.data, start.path, fragment)
      : this.#indexes.get(source)?.get(`$anchor ${fragment}`);
    if (!path) return `${source.file} has nothing at #${fragment}`;
    return { value: valueAt(source.data, path), source, path };
  }

  /** For a `$ref` that is strictly broken: the schema with just that `$id`, or the one local definition of that name. */
  #guess(ref: string): Located | undefined {
    const source = this.#entry;
    const index = this.#indexes.get(source);
    const path = index?.get(`$id ${ref}`) ?? index?.get(`local ${ref}`);
    return path && { value: valueAt(source.data, path), source, path };
  }

  /** A file, or a schema that has `address` as its `$id`. */
  #resource(address: string): Location | string {
    const local = this.#relativeToSelf(address);
    const source = isRemote(local)
      ? "the build reads no network. Save that file in the project and refer to it by its path"
      : this.#file(fileAt(local, this.#entry.file));
    if (typeof source !== "string") return { source, path: [] };
    return this.#findIndexed(`$id ${isRemote(address) ? address : posix.basename(address)}`) ?? source;
  }

  /** OpenAPI 3.2's `$self` is the address under which a document and its neighbours know each other. */
  #relativeToSelf(address: string): string {
    const self = objectIn(this.#entry.data).$self;
    if (typeof self !== "string") return address;
    if (address === self || address === posix.basename(self)) return "";
    const folder = self.slice(0, self.lastIndexOf("/") + 1);
    return address.startsWith(folder) ? address.slice(folder.length) : address;
  }

  /** Tries a file aside, since reading it for good reports its syntax errors and so fails the build. */
  #canBeParsed(address: string): boolean {
    const local = this.#relativeToSelf(address);
    const file = fileAt(local, this.#entry.file);
    if (isRemote(local) || this.#files.has(file)) return true;
    if (this.#unparsable.has(file)) return false;
    const read = readProjectFile(this.#projectDir, file);
    const problems = new Problems();
    if ("text" in read) parseSource(read.file, read.text, problems);
    if (problems.errorCount > 0) this.#unparsable.add(file);
    return problems.errorCount === 0;
  }

  #file(file: string): Source | string {
    const known = this.#files.get(file);
    if (known !== undefined) return known;
    const read = readProjectFile(this.#projectDir, file);
    const source =
      "text" in read
        ? (parseSource(read.file, read.text, this.#problems) ?? `${read.file} cannot be parsed`)
        : `${read.file} ${read.failure}`;
    this.#files.set(file, source);
    if (typeof source !== "string")
      this.#indexes.set(
        source,
        prepareFile(source, (ref) => this.#rebase(ref, source)),
      );
    return source;
  }

  /** Rewrites `ref` relative to the entry document, so that every reference has the same base. */
  #rebase(ref: string, referrer: Source): string {
    if (isRemote(ref)) return ref;
    const [address, fragment] = splitReference(ref);
    const entry = resolve(this.#projectDir, this.#entry.file);
    const file = resolve(this.#projectDir, fileAt(address, referrer.file));
    if (file === entry) return `#${fragment}`;
    const route = relative(dirname(entry), file).replaceAll(sep, "/").replace(/[%#:]/g, encodeURIComponent);
    return fragment === "" ? route : `${route}#${fragment}`;
  }

  #report(ref: string, cause: string): BrokenReference {
    const message = `The $ref ${JSON.stringify(ref)} cannot be followed: ${cause}.`;
    const { source, path } = this.#findIndexed(`$ref ${ref}`) ?? { source: this.#entry, path: [] };
    this.#problems.warn(source.placeOf([...path, "$ref"]), message);
    return new BrokenReference(message);
  }

  #findIndexed(key: string): Location | undefined {
    for (const [source, indexes] of this.#indexes) {
      const path = indexes.get(key);
      if (path) return { source, path };
    }
    return undefined;
  }
}
