import { definitionRef, type Schema } from "../../formats/json-schema/schema.ts";
import { cutCycles } from "./cycles.ts";
import { referencedNames } from "./reachable.ts";

/** A schema that cannot be read. Only the operations that use it are skipped. */
export class SchemaError extends Error {}

const LONGEST_NAME = 100;

/**
 * Shared schemas, each built once. A queue is used because a long chain of references would overflow the
 * stack.
 */
export class DefinitionTable {
  readonly definitions = new Map<string, Schema>();
  #names = new Map<unknown, Map<string, string>>();
  #uses = new Map<string, number>();
  #queue = new Map<string, () => Schema>();
  #failures = new Map<string, SchemaError>();

  /** The `$ref` for one variant of the `source` that the document calls `ref`. */
  refer(source: unknown, ref: string, variant: string, build: () => Schema): string {
    const variants = this.#names.get(source) ?? new Map<string, string>();
    this.#names.set(source, variants);
    let name = variants.get(variant);
    if (name === undefined) {
      name = this.#freshName(ref);
      variants.set(variant, name);
      this.#queue.set(name, build);
    }
    return definitionRef(name);
  }

  /** Builds all that `root` reaches, and throws if any of it is broken. */
  complete(root: Schema): void {
    const referrers = new Map<string, string[]>();
    const broken = new Map<string, SchemaError>();
    for (const [name, build] of this.#queue) {
      try {
        const schema = build();
        this.definitions.set(name, schema);
        for (const target of referencedNames(schema)) {
          const failure = this.#failures.get(target);
          if (failure) throw failure;
          if (!referrers.get(target)?.push(name)) referrers.set(target, [name]);
        }
      } catch (error) {
        if (!(error instanceof SchemaError)) throw error;
        broken.set(name, error);
      }
    }
    cutCycles(this.#queue.keys(), (name) => this.definitions.get(name));
    this.#queue.clear();

    for (const [name, error] of broken) {
      this.#failures.set(name, error);
      this.definitions.delete(name);
      for (const referrer of referrers.get(name) ?? []) broken.set(referrer, error);
    }
    for (const name of referencedNames(root)) {
      const failure = this.#failures.get(name);
      if (failure) throw failure;
    }
  }

  #freshName(ref: string): string {
    const lastSegment = ref.slice(ref.lastIndexOf("/") + 1).slice(-LONGEST_NAME);
    // Hyphens are replaced, so `Pet-2` cannot clash with a name from the document.
    const stem = lastSegment.replaceAll(/[^\w.]/g, "_") || "schema";
    const uses = (this.#uses.get(stem) ?? 0) + 1;
    this.#uses.set(stem, uses);
    return uses === 1 ? stem : `${stem}-${uses}`;
  }
}
