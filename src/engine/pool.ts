import type { Instance } from "./instance.ts";

/** Each holds about 2 MB of the isolate's memory. */
const MOST_IDLE = 4;

/** Keeps used instances, since a new one costs several times as much as a small script. */
export class Pool {
  readonly #create: () => Promise<Instance>;
  readonly #idle: Instance[];
  /** The memory of a new instance, which is the same for all of them. */
  readonly #clean: Uint8Array;

  constructor(unused: Instance, create: () => Promise<Instance>) {
    this.#create = create;
    this.#idle = [unused];
    this.#clean = unused.memory.slice();
  }

  async take(): Promise<Instance> {
    return this.#idle.pop() ?? this.#create();
  }

  /** Every byte is overwritten, so nothing reaches the next script. A memory that has grown cannot shrink, and is dropped. */
  giveBack(instance: Instance): void {
    instance.listener = undefined;
    if (this.#idle.length >= MOST_IDLE || instance.memory.length !== this.#clean.length) return;
    instance.memory.set(this.#clean);
    this.#idle.push(instance);
  }
}
