import { ProviderError } from "../oauth-client/error.ts";
import type { Tokens } from "../oauth-client/tokens.ts";

/** An API that answers 401 whatever the token must not cause a refresh for each call. */
const REJECTION_PAUSE_MS = 10_000;

export interface Grant {
  tokens: Tokens;
  /** When it was last refreshed because the API had rejected its token. */
  rejectedAt?: number;
}

/** `rejected` holds the tokens to which the API has just answered 401. */
export function needsRefresh({ tokens, rejectedAt = 0 }: Grant, rejected: string[]): boolean {
  const now = Date.now();
  if (now >= (tokens.renewAt ?? Infinity)) return true;
  return (
    Boolean(tokens.refresh) && rejected.includes(tokens.access) && now >= rejectedAt + REJECTION_PAUSE_MS
  );
}

export const refreshed = (before: Grant, tokens: Tokens, rejected: string[]): Grant => ({
  tokens,
  rejectedAt: rejected.includes(before.tokens.access) ? Date.now() : undefined,
});

/** For a promise's `catch`: a grant that has ended is deleted, and any other failure keeps it. */
export function unlessEnded(error: unknown): undefined {
  if (error instanceof ProviderError && error.kind === "ended") return undefined;
  throw error;
}
