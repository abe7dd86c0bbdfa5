import { MIN_SECRET_LENGTH } from "../../catalog/settings.ts";
import { basicHeader } from "../request/basic.ts";
import { percentEncode } from "../request/styles.ts";

/** What every OAuth grant type shares. It imports no library, since each isolate loads it at start-up. */

const RENEWAL_MARGIN_MS = 30_000;

/** Long enough to redact, and fit for a header. */
export const USABLE_TOKEN = new RegExp(`^[!-~]{${MIN_SECRET_LENGTH},16000}$`);

/** When to renew a token: shortly before it expires. */
export const renewalTime = (askedAt: number, lifetimeMs: number): number =>
  askedAt + lifetimeMs - Math.min(RENEWAL_MARGIN_MS, lifetimeMs / 10);

/** RFC 6749, 2.3.1. */
export const clientBasicHeader = (clientId: string, clientSecret: string): string =>
  basicHeader(percentEncode(clientId), percentEncode(clientSecret));
