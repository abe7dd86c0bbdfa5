import type { Provider } from "../../catalog/settings.ts";
import type { WorkerContext } from "../core/context.ts";
import { clientAtProvider } from "../oauth-client/client.ts";
import { ProviderError } from "../oauth-client/error.ts";
import { type Claims, refreshTokens } from "../oauth-client/tokens.ts";
import { userInfo } from "../oauth-client/user-info.ts";
import { randomId } from "../platform/random-id.ts";
import { type Grant, needsRefresh, refreshed, unlessEnded } from "./grant.ts";
import type { SealedRows } from "./sealed-rows.ts";

/** What a provider said of a person. */
export interface SignIn extends Grant {
  /** As `postern.yaml` writes it. */
  issuer: string;
  subject: string;
  idClaims: Claims;
  userInfo?: Claims;
}

interface Stored extends SignIn {
  /** A random id that grants and sessions must match. Once a sign-in has ended, the next one gets another. */
  epoch: string;
  checkedAt: number;
}

export interface Person {
  issuer: string;
  epoch: string;
  claims: Claims;
  /** When the provider must vouch for them again. */
  dueAt: number;
}

const ROW = "sign-in";

export const claimsOf = ({ idClaims, userInfo }: SignIn): Claims => ({ ...idClaims, ...userInfo });

/** A person's sign-in, which lasts while the provider goes on vouching for them. */
export class SignInStore {
  readonly #rows: SealedRows;
  readonly #context: WorkerContext;

  constructor(rows: SealedRows, context: WorkerContext) {
    this.#rows = rows;
    this.#context = context;
  }

  async save(signIn: SignIn): Promise<string> {
    const before = (await this.#rows.read<Stored>(ROW))?.value;
    const epoch = before?.epoch ?? randomId();
    // Some providers give a refresh token only at the first consent.
    const tokens = { ...signIn.tokens, refresh: signIn.tokens.refresh ?? before?.tokens.refresh };
    await this.#rows.write(ROW, { ...signIn, tokens, epoch, checkedAt: Date.now() } satisfies Stored);
    return epoch;
  }

  async signedInAt(): Promise<number | undefined> {
    return (await this.#rows.read(ROW))?.savedAt;
  }

  async person(): Promise<Person | undefined> {
    const askedAt = Date.now();
    const isDue = (stored: Stored) => askedAt >= this.#dueAt(stored);
    const stored = (await this.#rows.readFresh(ROW, isDue, (held) => this.#recheck(held, [])))?.value;
    if (stored && isDue(stored))
      throw new ProviderError("unavailable", `${stored.issuer} gave no user info.`);
    return (
      stored && {
        issuer: stored.issuer,
        epoch: stored.epoch,
        claims: claimsOf(stored),
        dueAt: this.#dueAt(stored),
      }
    );
  }

  /** The sign-in's own grant, for an API that takes this provider's tokens. */
  async grantAt(providerName: string, rejected: string[]): Promise<Grant | undefined> {
    const isStale = (stored: Stored) => Boolean(stored.tokens.refresh) && needsRefresh(stored, rejected);
    const stored = (await this.#rows.readFresh(ROW, isStale, (held) => this.#recheck(held, rejected)))?.value;
    if (!stored || this.#providerOf(stored)?.name !== providerName) return undefined;
    return stored.tokens.refresh || !needsRefresh(stored, []) ? stored : undefined;
  }

  #dueAt(stored: Stored): number {
    const provider = this.#providerOf(stored);
    const seconds = stored.tokens.refresh ? provider?.recheckSeconds : provider?.sessionSeconds;
    return stored.checkedAt + (seconds ?? Infinity) * 1000;
  }

  #providerOf({ issuer }: Stored): Provider | undefined {
    return this.#context.catalog.settings.providers.find((provider) => provider.issuer === issuer);
  }

  async #recheck(stored: Stored, rejected: string[]): Promise<Stored | undefined> {
    const provider = this.#providerOf(stored);
    if (!provider || !stored.tokens.refresh) return undefined;
    const client = await clientAtProvider(this.#context, provider);
    const issued = await refreshTokens(client, stored.tokens).catch(unlessEnded);
    if (!issued || (issued.claims && issued.claims.sub !== stored.subject)) return undefined;

    // Without a new ID token, a claim that user info has dropped must not live on in the old one.
    const kept = Object.entries(stored.idClaims).filter(
      ([name]) => !Object.hasOwn(stored.userInfo ?? {}, name),
    );
    const idClaims = issued.claims ?? Object.fromEntries(kept);
    const next = { ...stored, ...refreshed(stored, issued.tokens, rejected), idClaims };
    if (!stored.userInfo) return { ...next, checkedAt: Date.now() };
    try {
      const info = await userInfo(client, issued.tokens.access, stored.subject);
      return info && { ...next, userInfo: info, checkedAt: Date.now() };
    } catch {
      // The old refresh token is spent, so the new one is kept though the check is not done.
      return next;
    }
  }
}
