import { hash } from "node:crypto";

/** The same seed gives the same choices on every machine. */
export class Random {
  #seed: string;
  #draws = 0;

  constructor(seed: string) {
    this.#seed = seed;
  }

  below(limit: number): number {
    return hash("sha256", `${this.#seed} ${this.#draws++}`, "buffer").readUInt32BE() % limit;
  }

  pick<T>(items: readonly T[]): T {
    return items[this.below(items.length)] as T;
  }

  shuffled<T>(items: readonly T[]): T[] {
    return items
      .map((item) => ({ item, rank: this.below(2 ** 32) }))
      .toSorted((a, b) => a.rank - b.rank)
      .map(({ item }) => item);
  }
}
