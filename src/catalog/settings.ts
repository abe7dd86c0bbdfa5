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

/** `postern.yaml`, compiled. */
export interface Settings {
  /** For the owner, and for each address on a public server. Keys carry their own. */
  rateLimit: RateLimit | "off";
  allowedOrigins: string[];
  /** The names that this Worker answers to. Without any: all when deployed, loopback when local. */
  hostnames?: string[];
  /** By the key's SHA-256, in hex. */
  keys: Record<string, Key>;
}

export const OWNER_KEY_SECRET = "POSTERN_KEY";
export const MIN_OWNER_KEY_LENGTH = 32;
export const KEY_PREFIX = "postern_";

/** Anything shorter turns up by chance in ordinary text, so it cannot be redacted. */
export const MIN_SECRET_LENGTH = 8;

export const howToSet = (name: string, kind: "secret" | "variable"): string =>
  kind === "secret"
    ? `Run "npx wrangler secret put ${name}", or for local use add it to .dev.vars.`
    : `Add it under [vars] in wrangler.toml, or for local use to .dev.vars.`;
