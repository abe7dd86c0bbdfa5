import { referencesAmong } from "../../catalog/oauth-client.ts";
import { entriesOf } from "../../catalog/settings.ts";
import { hostOf } from "../../formats/http/hosts.ts";
import { own } from "../../formats/json/objects.ts";
import type { Call } from "../core/call.ts";
import { Catalog } from "../core/catalog.ts";
import { BoundedMap } from "../platform/bounded-map.ts";
import { type Env, envValue } from "../platform/env.ts";
import { CredentialIndex } from "../../policy/redaction/credential-index.ts";
import { Redactor } from "./redactor.ts";

const MAX_RECENT_COUNT = 1000;
const MAX_RECENT_CHARS = 250_000;

/** Every credential that this isolate holds. */
const index = new CredentialIndex();
/** When only a secret changes, Cloudflare may keep the isolate and give it a new `env`. */
const indexedEnvs = new WeakMap<Catalog, Env>();

/** By host, the names of the headers, parameters and fields that credentials were sent under. */
const namesSent = new BoundedMap<string, Set<string>>(1000);

const serverAudience = (name: string): string => `server ${name}`;
export const callerAudience = ({ caller }: Call): string => `caller ${caller.id}`;

/** Credentials that arrive at run time. Those used longest ago are forgotten first. */
class RecentCredentials {
  readonly #values = new Set<string>();
  #chars = 0;

  hold(value: string, audiences: string[]): void {
    if (!this.#values.delete(value)) this.#chars += value.length;
    this.#values.add(value);
    for (const oldest of this.#values) {
      if (this.#values.size <= MAX_RECENT_COUNT && this.#chars <= MAX_RECENT_CHARS) break;
      this.#values.delete(oldest);
      this.#chars -= oldest.length;
      index.delete(oldest);
    }
    index.add(value, audiences);
  }
}

/** Apart, so that what callers send cannot push out the Worker's own tokens. */
export const obtainedCredentials = new RecentCredentials();
export const storedCredentials = new RecentCredentials();
export const requestCredentials = new RecentCredentials();

export function noteNamesSent(host: string, names: Iterable<string>): void {
  for (const name of names) namesSent.remember(host, () => new Set()).add(name.toLowerCase());
}

/** Each provider's and server's secrets, and every caller's own value for them. */
function holdWorkerSecrets({ catalog, env }: Call): void {
  indexedEnvs.set(catalog, env);
  for (const { issuer, clientSecret } of catalog.settings.providers) {
    const [secret] = referencesAmong(clientSecret);
    const value = secret?.kind === "secret" && envValue(env, secret.name);
    if (value) index.add(value, [hostOf(new URL(issuer))], true);
  }
  const entries = entriesOf(catalog.settings);
  for (const { info } of catalog.servers.values()) {
    for (const [name, { hosts }] of Object.entries(info.secrets)) {
      for (const stored of [name, ...entries.flatMap(({ rules }) => own(rules.secrets, name) ?? [])]) {
        const value = envValue(env, stored);
        if (value) index.add(value, [...hosts, serverAudience(info.name)], true);
      }
    }
  }
}

/** For what these hosts answer to this call. */
export function redactorFor(call: Call, hosts: string[]): Redactor {
  if (indexedEnvs.get(call.catalog) !== call.env) holdWorkerSecrets(call);
  const audiences = [...hosts, serverAudience(call.server.info.name), callerAudience(call)];
  return new Redactor(index, audiences, (name) => hosts.some((host) => namesSent.get(host)?.has(name)));
}
