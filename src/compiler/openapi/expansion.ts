import type { Fields } from "./fields.ts";

const MAX_MEGABYTES = 100;
/** What an object counts as, besides its fields. */
const BYTES_PER_OBJECT = 100;

export class TooLarge extends Error {}

/**
 * Bounds the size of parameters and bodies. They are copied into each operation that shares them, so a small
 * file can compile to a huge one.
 */
export class Expansion {
  readonly #sizes = new WeakMap<object, number>();
  #bytes = 0;

  add(objects: Fields[]): void {
    for (const object of objects) {
      this.#bytes += Object.values(object).reduce<number>(
        (sum, value) => sum + this.#sizeOf(value),
        BYTES_PER_OBJECT,
      );
    }
    if (this.#bytes > MAX_MEGABYTES * 1e6) {
      throw new TooLarge(
        `Written out for each operation, the parameters and bodies exceed ${MAX_MEGABYTES} MB, which is the limit. Move large schemas to components.schemas, which are kept once.`,
      );
    }
  }

  #sizeOf(value: unknown): number {
    if (typeof value !== "object" || value === null) return String(value).length;
    const size = this.#sizes.get(value) ?? JSON.stringify(value).length;
    this.#sizes.set(value, size);
    return size;
  }
}
