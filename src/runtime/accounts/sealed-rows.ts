import type { Env } from "../platform/env.ts";
import { randomId } from "../platform/random-id.ts";
import { seal, unseal } from "../platform/sealing.ts";

interface Row {
  sealed: string;
  /** Changes when the caller stores another value, but not on a refresh or under a new storage key. */
  version: string;
  savedAt: number;
}

type Opened<T> = Omit<Row, "sealed"> & { value: T };

const PREFIX = "account:sealed:";

/** One caller's encrypted rows. Each is sealed for that caller and its own name, so it opens nowhere else. */
export class SealedRows {
  readonly #rows: SyncKvStorage;
  readonly #env: Env;
  readonly #callerId: string;
  readonly #renewals = new Map<string, Promise<unknown>>();

  constructor(rows: SyncKvStorage, env: Env, callerId: string) {
    this.#rows = rows;
    this.#env = env;
    this.#callerId = callerId;
  }

  names(prefix = ""): string[] {
    return Array.from(this.#rows.list({ prefix: PREFIX + prefix }), ([key]) => key.slice(PREFIX.length));
  }

  /** A row under the previous storage key moves to the present one. One that neither opens is kept, unread. */
  async read<T>(name: string): Promise<Opened<T> | undefined> {
    const row = this.#row(name);
    const opened = row && (await unseal<T>(this.#env, [this.#callerId, name], row.sealed));
    if (!opened) return undefined;
    if (opened.isUnderPreviousKey) {
      const sealed = await this.#seal(name, opened.value);
      if (this.#row(name)?.sealed === row.sealed) this.#rows.put(PREFIX + name, { ...row, sealed });
    }
    return { value: opened.value, version: row.version, savedAt: row.savedAt };
  }

  async write(name: string, value: unknown): Promise<void> {
    const sealed = await this.#seal(name, value);
    this.#rows.put(PREFIX + name, { sealed, version: randomId(), savedAt: Date.now() } satisfies Row);
  }

  delete(name: string): void {
    this.#rows.delete(PREFIX + name);
  }

  /**
   * The row, renewed first if it is stale. All who ask meanwhile share one renewal, since a rotating refresh
   * token works once. `renew` gives undefined to delete the row; if it throws, the row stays.
   */
  async readFresh<T>(
    name: string,
    isStale: (value: T) => boolean,
    renew: (value: T) => Promise<T | undefined>,
  ): Promise<Opened<T> | undefined> {
    const held = await this.read<T>(name);
    if (!held || !isStale(held.value)) return held;
    if (!this.#renewals.has(name)) {
      const renewal = this.#renew(name, isStale, renew).finally(() => this.#renewals.delete(name));
      this.#renewals.set(name, renewal);
    }
    await this.#renewals.get(name);
    return this.read<T>(name);
  }

  async #renew<T>(name: string, isStale: (value: T) => boolean, renew: (value: T) => Promise<T | undefined>) {
    // Another renewal may have ended while the row was being decrypted.
    const held = await this.read<T>(name);
    if (!held || !isStale(held.value)) return;
    const value = await renew(held.value);
    const sealed = value && (await this.#seal(name, value));
    const row = this.#row(name);
    // What the caller stored or removed meanwhile stands.
    if (row?.version !== held.version) return;
    if (sealed) this.#rows.put(PREFIX + name, { ...row, sealed });
    else this.delete(name);
  }

  #row(name: string): Row | undefined {
    return this.#rows.get<Row>(PREFIX + name);
  }

  #seal(name: string, value: unknown): Promise<string> {
    return seal(this.#env, [this.#callerId, name], value);
  }
}
