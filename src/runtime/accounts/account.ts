import type { WorkerContext } from "../core/context.ts";
import { problemEvent } from "../core/events.ts";
import { ProviderError } from "../oauth-client/error.ts";
import {
  type Connection,
  type Credential,
  CredentialStore,
  type StoredCredential,
} from "./credential-store.ts";
import { SealedRows } from "./sealed-rows.ts";
import { type Person, type SignIn, SignInStore } from "./sign-in-store.ts";
import type { CredentialSlot } from "./slot.ts";

/** "unavailable" where an OAuth server had to be asked, and could not be. */
export type Lookup<T> = T | "none" | "unavailable";

interface AccountSummary {
  revoked: boolean;
  signedInAt?: number;
  connections: Connection[];
  /** How many rows no storage key opens. */
  unreadable: number;
}

export interface Member {
  id: string;
  name: string;
}

const MAX_SAVES_PER_MINUTE = 30;
const REVOKED = "account:revoked";
const SAVES = "account:saves";
const MEMBER_PREFIX = "account:member:";

/**
 * What a caller's own `Limiter` object keeps for good: their credentials and, for a person, their sign-in.
 *
 * Stored: `account:sealed:*` holds those, encrypted; `account:saves` the times of the last minute's saves;
 * and `account:revoked` true. The object named `people` holds only `account:member:<caller id>`, a name.
 */
export class Account {
  readonly #plain: SyncKvStorage;
  readonly #sealed: SealedRows;
  readonly #signIn: SignInStore;
  readonly #credentials: CredentialStore;
  readonly #context: WorkerContext;

  constructor(rows: SyncKvStorage, context: WorkerContext, callerId: string) {
    this.#plain = rows;
    this.#context = context;
    this.#sealed = new SealedRows(rows, context.env, callerId);
    this.#signIn = new SignInStore(this.#sealed, context);
    this.#credentials = new CredentialStore(this.#sealed, this.#signIn, context);
  }

  credentials(slots: CredentialSlot[], rejected: string[]): Promise<Lookup<Credential>[]> {
    return Promise.all(slots.map((slot) => this.#lookUp(this.#credentials.get(slot, rejected))));
  }

  /** False if the caller is saving too often. */
  async save(slotId: string, credential: StoredCredential): Promise<boolean> {
    const now = Date.now();
    const recent = (this.#plain.get<number[]>(SAVES) ?? []).filter((at) => at > now - 60_000);
    if (recent.length >= MAX_SAVES_PER_MINUTE) return false;
    this.#plain.put(SAVES, [...recent, now]);
    await this.#credentials.put(slotId, credential);
    return true;
  }

  remove(slotId: string): void {
    this.#credentials.delete(slotId);
  }

  /** Also fills those of `slotIds` that are empty with the sign-in's grant. Gives its epoch, unless revoked. */
  async signIn(signIn: SignIn, slotIds: string[]): Promise<string | undefined> {
    if (this.#isRevoked()) return undefined;
    const epoch = await this.#signIn.save(signIn);
    const filled = (await this.#credentials.list()).filter(({ kind }) => kind).map(({ slotId }) => slotId);
    for (const id of slotIds) if (!filled.includes(id)) await this.#credentials.put(id, { kind: "signIn" });
    return epoch;
  }

  async person(): Promise<Lookup<Person>> {
    return this.#isRevoked() ? "none" : this.#lookUp(this.#signIn.person());
  }

  /** It reads every row, and so moves each to the present storage key. */
  async summary(): Promise<AccountSummary> {
    const [signedInAt, connections] = await Promise.all([
      this.#signIn.signedInAt(),
      this.#credentials.list(),
    ]);
    const opened = [signedInAt, ...connections.map(({ savedAt }) => savedAt)].filter(Boolean);
    const unreadable = this.#sealed.names().length - opened.length;
    return { revoked: this.#isRevoked(), signedInAt, connections, unreadable };
  }

  /** Deletes the sign-in and every credential. */
  clear(): void {
    for (const name of this.#sealed.names()) this.#sealed.delete(name);
  }

  revoke(): void {
    this.#plain.put(REVOKED, true);
    this.clear();
  }

  restore(): void {
    this.#plain.delete(REVOKED);
  }

  enrol({ id, name }: Member): void {
    if (this.#plain.get(MEMBER_PREFIX + id) !== name) this.#plain.put(MEMBER_PREFIX + id, name);
  }

  /** In the order of their ids. */
  members(afterId = "", limit?: number): Member[] {
    const rows = this.#plain.list<string>({
      prefix: MEMBER_PREFIX,
      startAfter: MEMBER_PREFIX + afterId,
      limit,
    });
    return Array.from(rows, ([key, name]) => ({ id: key.slice(MEMBER_PREFIX.length), name }));
  }

  #isRevoked(): boolean {
    return this.#plain.get(REVOKED) === true;
  }

  async #lookUp<T>(finding: Promise<T | undefined>): Promise<Lookup<T>> {
    // A refresh must be saved even if its caller has stopped waiting.
    this.#context.waitUntil(finding.catch(() => {}));
    try {
      return (await finding) ?? "none";
    } catch (error) {
      if (!(error instanceof ProviderError)) throw error;
      this.#context.onEvent(problemEvent(`A grant could not be refreshed. ${error.message}`));
      return error.kind === "unavailable" ? error.kind : "none";
    }
  }
}
