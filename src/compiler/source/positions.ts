import { load } from "js-yaml";
import { lineFinder } from "./lines.ts";
import type { DataPath } from "./source.ts";

/** A node is four numbers in one flat list, since a large document has millions of them. */
const START = 0;
const KEY_END = 1;
const VALUE_START = 2;
const NEXT_SIBLING = 3;
const NODE_SIZE = 4;

const NO_KEY = -1;
const ROOT = 0;

/** Where a key is written, with its quotes. */
export type KeyRange = readonly [start: number, end: number];

/**
 * Where each value of a JSON or YAML text is written. A parser calls `open` and `close` for each.
 *
 * A library's syntax tree is too heavy. On GitHub's document this takes 12 MB and under 0.4 s; jsonc-parser's
 * tree takes 121 MB, and `yaml`'s takes 108 MB and 4 s.
 */
export class Positions {
  readonly #text: string;
  readonly #lineAt: (offset: number) => number;
  readonly #nodes: number[] = [];
  readonly #anchorOfAlias = new Map<number, number>();
  readonly #children = new Map<number, Map<string, number>>();

  constructor(text: string) {
    this.#text = text;
    this.#lineAt = lineFinder(text);
  }

  open(valueStart: number, key?: KeyRange): number {
    return this.#nodes.push(key?.[0] ?? valueStart, key?.[1] ?? NO_KEY, valueStart, 0) - NODE_SIZE;
  }

  close(node: number): void {
    this.#nodes[node + NEXT_SIBLING] = this.#nodes.length;
  }

  alias(node: number, anchor: number): void {
    this.#anchorOfAlias.set(node, anchor);
  }

  lineOf(path: DataPath): number {
    return this.#lineAt(this.#field(this.#nearest(path), START));
  }

  /** The first word of the scalar at `path`, which must exist, with any opening quote. */
  wordAt(path: DataPath): string | undefined {
    const word = /[^\s,\]}]+/y;
    word.lastIndex = this.#field(this.#followAlias(this.#nearest(path)), VALUE_START);
    return word.exec(this.#text)?.[0];
  }

  #field(node: number, field: number): number {
    return this.#nodes[node + field] ?? 0;
  }

  #followAlias(node: number): number {
    return this.#anchorOfAlias.get(node) ?? node;
  }

  #nearest(path: DataPath): number {
    let node = ROOT;
    for (const key of path) {
      const child = this.#child(node, String(key));
      if (child === undefined) break;
      node = child;
    }
    return node;
  }

  #child(parent: number, key: string): number | undefined {
    const children = this.#childrenOf(parent);
    const merge = children.get("<<");
    if (children.has(key) || merge === undefined) return children.get(key);
    const isList = this.#field(this.#followAlias(merge) + NODE_SIZE, KEY_END) === NO_KEY;
    for (const merged of isList ? this.#childrenOf(merge).values() : [merge]) {
      const child = this.#child(merged, key);
      if (child !== undefined) return child;
    }
    return undefined;
  }

  #childrenOf(node: number): Map<string, number> {
    const parent = this.#followAlias(node);
    const known = this.#children.get(parent);
    if (known) return known;

    const children = new Map<string, number>();
    const end = this.#field(parent, NEXT_SIBLING);
    for (let child = parent + NODE_SIZE; child < end; child = this.#field(child, NEXT_SIBLING)) {
      children.set(this.#keyOf(child) ?? String(children.size), child);
    }
    this.#children.set(parent, children);
    return children;
  }

  #keyOf(node: number): string | undefined {
    if (this.#field(node, KEY_END) === NO_KEY) return undefined;
    const written = this.#text.slice(this.#field(node, START), this.#field(node, KEY_END));
    if (!/^["']/.test(written)) return written;
    return /\\|''/.test(written) ? String(load(written)) : written.slice(1, -1);
  }
}
