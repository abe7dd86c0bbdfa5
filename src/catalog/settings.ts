import type { ClientRegistration } from "./oauth-client.ts";
import type { RateLimit } from "./tool.ts";

/** What a caller may do. `servers`, `tools` and `denyTools` hold name globs. */
export interface Rules {
  servers: string[];
  tools?: string[];
  denyTools?: string[];
  readOnly?: boolean;
  /** Milliseconds since the epoch. */
  expires?: number;
  environments?: string[];
  rateLimit: RateLimit | "off";
  vars?: Record<string, string | number | boolean>;
  /** From a spec's secret to the Worker secret that holds this caller's own value. */
  secrets?: Record<string, string>;
  /** Approves calls, and makes none. */
  approver?: boolean;
}

export interface Key {
  name: string;
  rules: Rules;
}

export interface ClaimRules {
  /** Each of these claims must match one of its globs. */
  claims: Record<string, string[]>;
  /** From a caller variable to the claim that holds its value. */
  varsFromClaims: Record<string, string>;
  rules: Rules;
}

/** An OpenID Connect provider at which people sign in. */
export interface Provider extends ClientRegistration {
  name: string;
  title: string;
  issuer: string;
  /** The claim that names a person. Who they are is decided by `sub` alone. */
  nameClaim: string;
  /** How often the provider is asked whether a person still has their account. */
  recheckSeconds: number;
  /** How long a sign-in lasts where the provider gives no refresh token to ask with. */
  sessionSeconds: number;
  people: ClaimRules[];
}

/** Callers who bring a JWT from the operator's own issuer. */
export interface Issuer extends Key, ClaimRules {
  issuer: string;
  audience: string[];
  jwks: string;
  /** In lower case. Without it, the JWT is a bearer token. */
  header?: string;
  /** The claim that tells one caller from another. */
  subject: string;
}

/** `postern.yaml`, compiled. */
export interface Settings {
  /** For the owner, and for each address on a public server. Keys carry their own. */
  rateLimit: RateLimit | "off";
  allowedOrigins: string[];
  /** The names that this Worker answers to. Without any: all when deployed, loopback when local. */
  hostnames?: string[];
  /** By the key's SHA-256, in hex. */
  keys: Record<string, Key>;
  /** Client certificates, by their SHA-256 fingerprint, in hex. */
  certificates: Record<string, Key>;
  /** The first that accepts a JWT gives its rules. */
  issuers: Issuer[];
  /** Where people sign in. */
  providers: Provider[];
  oauth: { registrationsPerDay: number } | "off";
  /** How long the activity log keeps a call. */
  activity: { days: number } | "off";
  /** The secret that holds the URL which is told when a call waits for an approver. */
  approvalWebhook?: string;
}

/** Every entry that carries rules. */
export const entriesOf = ({ keys, certificates, issuers, providers }: Settings): Key[] => [
  ...Object.values(keys),
  ...Object.values(certificates),
  ...issuers,
  ...providers.flatMap(({ name, people }) => people.map(({ rules }) => ({ name, rules }))),
];

export const OWNER_KEY_SECRET = "POSTERN_KEY";
export const MIN_OWNER_KEY_LENGTH = 32;
export const STORAGE_KEY_SECRET = "POSTERN_STORAGE_KEY";
export const PREVIOUS_STORAGE_KEY_SECRET = "POSTERN_STORAGE_KEY_PREVIOUS";
export const KEY_PREFIX = "postern_";

/** Anything shorter turns up by chance in ordinary text, so it cannot be redacted. */
export const MIN_SECRET_LENGTH = 8;

export const howToSet = (name: string, kind: "secret" | "variable"): string =>
  kind === "secret"
    ? `Run "npx wrangler secret put ${name}", or for local use add it to .dev.vars.`
    : `Add it under [vars] in wrangler.toml, or for local use to .dev.vars.`;
