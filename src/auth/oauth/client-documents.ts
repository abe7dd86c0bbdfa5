import {
  CimdFetchError,
  type ClientInfo,
  type OAuthAuthorizationServer,
} from "@cloudflare/workers-oauth-provider";
import type { ObjectContext } from "../../runtime/core/context.ts";
import { faultEvent, type OnEvent, problemEvent } from "../../runtime/core/events.ts";
import type { Env } from "../../runtime/platform/env.ts";
import { IDLE_GRANT_SECONDS } from "./provider.ts";

type GetClient = (env: Env, clientId: string) => Promise<ClientInfo | null>;

interface Copy {
  client: ClientInfo;
  savedAt: number;
}

/** An unchanged copy is written again this often, so that it outlives every grant that needs it. */
const RENEW_SECONDS = 7 * 24 * 3600;

const keyOf = (clientId: string): string => `client-document:${clientId}`;

/**
 * Stands in for a client ID metadata document that cannot be read, during one request. The provider's own
 * fallback does not cover the 403 of a bot filter, and stores the documents of strangers.
 */
export class ClientDocuments {
  /** The client has a document that cannot be read for now, and there is no copy. */
  isUnavailable = false;
  readonly #env: Env;
  readonly #onEvent: OnEvent;
  #client?: Promise<ClientInfo | null>;
  #fetched?: ClientInfo;

  constructor({ env, onEvent }: ObjectContext) {
    this.#onEvent = onEvent;
    this.#env = env;
  }

  /** The provider has no hook for finding a client, so this wraps a method that it does not publish. */
  serve(server: OAuthAuthorizationServer<Env>): OAuthAuthorizationServer<Env> {
    const { provider } = server.getOAuthApi(this.#env) as unknown as { provider: { getClient: GetClient } };
    const getClient = provider.getClient.bind(provider);
    provider.getClient = (_env, clientId) => (this.#client ??= this.#find(clientId, getClient));
    return server;
  }

  /** To be called once a key or a grant has vouched for the client. A failure costs only the copy. */
  async keepCopy(): Promise<void> {
    const client = this.#fetched;
    if (!client) return;
    try {
      const copy = await this.#copyOf(client.clientId);
      const isRecent = copy && Date.now() - copy.savedAt < RENEW_SECONDS * 1000;
      if (isRecent && JSON.stringify(copy.client) === JSON.stringify(client)) return;
      await this.#env.OAUTH_KV.put(keyOf(client.clientId), JSON.stringify({ client, savedAt: Date.now() }), {
        expirationTtl: IDLE_GRANT_SECONDS + RENEW_SECONDS,
      });
    } catch (error) {
      this.#onEvent(faultEvent(error));
    }
  }

  async #find(clientId: string, getClient: GetClient): Promise<ClientInfo | null> {
    try {
      const client = await getClient(this.#env, clientId);
      if (client && URL.canParse(clientId)) this.#fetched = client;
      return client;
    } catch (error) {
      if (!(error instanceof CimdFetchError)) throw error;
      this.#onEvent(
        problemEvent(`The client metadata document ${clientId} could not be used: ${error.detail}`),
      );
      const copy = await this.#copyOf(clientId);
      // 410 Gone is how a publisher withdraws its client.
      if (error.detail.endsWith("HTTP 410")) {
        if (copy) await this.#env.OAUTH_KV.delete(keyOf(clientId));
        throw error;
      }
      if (copy) return copy.client;
      this.isUnavailable = true;
      throw error;
    }
  }

  #copyOf(clientId: string): Promise<Copy | null> {
    return this.#env.OAUTH_KV.get<Copy>(keyOf(clientId), "json");
  }
}
