/**
 * What the Worker needs from Cloudflare. The Wrangler config and the local runtime are made from this, and a build
 * checks the config against it.
 */
export const PLATFORM = {
  compatibilityDate: "2026-12-01",
  compatibilityFlags: [
    // OAuth fetches clients' metadata documents, which must not reach anything private.
    "global_fetch_strictly_public",
    // Of Node's APIs the Worker needs only AsyncLocalStorage, and Node's timers and globals slow every call.
    "no_nodejs_compat",
    "no_nodejs_compat_v2",
    "nodejs_als",
  ],
  /** Binding to class. All keep their data in SQLite. */
  durableObjects: { LIMITER: "Limiter", CONFIRMATIONS: "Confirmation", SESSIONS: "SseSession" },
  kvNamespace: "OAUTH_KV",
  moduleRules: [
    { type: "ESModule", glob: "**/*.js" },
    { type: "Text", glob: "**/*.txt" },
  ],
};

/** Not Wrangler's 8787, on which Cursor listens for its OAuth callback. */
export const DEFAULT_PORT = 8790;
