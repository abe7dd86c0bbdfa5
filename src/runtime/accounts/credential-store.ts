import type { WorkerContext } from "../core/context.ts";
import { clientOfFlow } from "../oauth-client/client.ts";
import { ProviderError } from "../oauth-client/error.ts";
import { refreshTokens } from "../oauth-client/tokens.ts";
import { type Grant, needsRefresh, refreshed, unlessEnded } from "./grant.ts";
import type { SealedRows } from "./sealed-rows.ts";
import type { SignInStore } from "./sign-in-store.ts";
import type { CredentialSlot } from "./slot.ts";

export type StoredCredential =
  | { kind: "pasted"; value: string }
  | ({ kind: "oauth" } & Grant)
  /** Points to the grant of the person's sign-in. It is not copied, since a refresh token may work only once. */
  | { kind: "signIn" };

export interface Credential {
  value: string;
  /** The same for as long as it stands for the same account. */
  version: string;
  renewAt?: number;
}

/** What may be shown of a stored credential. */
export interface Connection {
  slotId: string;
  /** Both are absent if the storage key does not open it. */
  kind?: StoredCredential["kind"];
  savedAt?: number;
}

const PREFIX = "credential:";

/** One caller's own credentials. */
export class CredentialStore {
  readonly #rows: SealedRows;
  readonly #signIn: SignInStore;
  readonly #context: WorkerContext;

  constructor(rows: SealedRows, signIn: SignInStore, context: WorkerContext) {
    this.#rows = rows;
    this.#signIn = signIn;
    this.#context = context;
  }

  async get({ id, flow, binding }: CredentialSlot, rejected: string[]): Promise<Credential | undefined> {
    const row = await this.#rows.readFresh<StoredCredential>(
      PREFIX + id,
      (stored) => stored.kind === "oauth" && needsRefresh(stored, rejected),
      async (stored) => {
        // Another server that shares the slot may have the flow, so the grant is kept.
        if (stored.kind !== "oauth" || !flow)
          throw new ProviderError("refused", "This server has no OAuth flow.");
        const client = await clientOfFlow(this.#context, flow, binding);
        const issued = await refreshTokens(client, stored.tokens).catch(unlessEnded);
        return issued && { kind: "oauth", ...refreshed(stored, issued.tokens, rejected) };
      },
    );
    if (!row) return undefined;
    const { value: stored, version } = row;
    if (stored.kind === "pasted") return { value: stored.value, version };
    const provider = flow && "signIn" in flow ? flow.signIn : "";
    const grant = stored.kind === "oauth" ? stored : await this.#signIn.grantAt(provider, rejected);
    return grant && { value: grant.tokens.access, version, renewAt: grant.tokens.renewAt };
  }

  put(slotId: string, credential: StoredCredential): Promise<void> {
    return this.#rows.write(PREFIX + slotId, credential);
  }

  delete(slotId: string): void {
    this.#rows.delete(PREFIX + slotId);
  }

  list(): Promise<Connection[]> {
    const connectionAt = async (name: string) => {
      const row = await this.#rows.read<StoredCredential>(name);
      return { slotId: name.slice(PREFIX.length), kind: row?.value.kind, savedAt: row?.savedAt };
    };
    return Promise.all(this.#rows.names(PREFIX).map(connectionAt));
  }
}
