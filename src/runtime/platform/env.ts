import { MIN_OWNER_KEY_LENGTH } from "../../catalog/settings.ts";

/** The bindings. Each object is typed in the one function that reaches it. */
export interface Env {
  LIMITER: DurableObjectNamespace;
  CONFIRMATIONS: DurableObjectNamespace;
  SESSIONS: DurableObjectNamespace;
  OAUTH_KV: KVNamespace;
  POSTERN_KEY?: string;
  /** What a key's `environments` are compared with. */
  POSTERN_ENVIRONMENT?: string;
  /** Set by `postern dev`. */
  POSTERN_LOCAL?: string;
  /** The secrets and variables that specs name. */
  [name: string]: unknown;
}

/** A secret or variable as text. Wrangler passes `PORT = 8080` as a number. */
export function envValue(env: Env, name: string): string | undefined {
  const value = env[name];
  const isSet = value !== "" && ["string", "number", "boolean"].includes(typeof value);
  return isSet ? String(value) : undefined;
}

/** One of Postern's own keys, unless it is too short. Trimmed, since a piped secret often ends in a line break. */
export function strongKeyIn(env: Env, name: string): string | undefined {
  const key = envValue(env, name)?.trim() ?? "";
  return key.length >= MIN_OWNER_KEY_LENGTH ? key : undefined;
}
