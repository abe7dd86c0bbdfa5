import type { Confirmation } from "../confirmation/confirmation.ts";
import type { Limiter } from "../limits/limiter.ts";
import type { SseSession } from "../../mcp/sse/session.ts";

export interface Env {
  LIMITER: DurableObjectNamespace<Limiter>;
  CONFIRMATIONS: DurableObjectNamespace<Confirmation>;
  SESSIONS: DurableObjectNamespace<SseSession>;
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
