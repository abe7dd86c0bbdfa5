import { authenticate } from "../../auth/authenticate.ts";
import { callerWithIdentity, type Identity } from "../../auth/callers/identity.ts";
import type { Caller } from "../../runtime/core/caller.ts";
import type { WorkerContext } from "../../runtime/core/context.ts";
import { sha256 } from "../../runtime/platform/digest.ts";
import { cookieWith, expiredCookie, readCookie } from "./cookies.ts";

/** Whoever is at one of our pages. */
export interface Visitor {
  caller: Caller;
  /** Absent for a caller known by the request's headers or certificate, who needs no session. */
  identity?: Identity;
}

const SESSION = "session";
export const PERSON_SESSION_SECONDS = 8 * 3600;
/** Long enough to connect an account. */
const KEY_SESSION_SECONDS = 1800;

/** By the form's key, or else the browser's session, or else the request's headers. Read the form with `readOwnForm`. */
export async function visitorOf(
  context: WorkerContext,
  form?: URLSearchParams,
): Promise<Visitor | undefined> {
  const key = form?.get("key")?.trim();
  const identity = key ? { keyHash: await sha256(key) } : await readCookie<Identity>(context, SESSION);
  const known = identity && (await callerWithIdentity(context, identity));
  if (known) return { caller: known, identity };
  const caller = key ? undefined : await authenticate(context);
  return caller && { caller };
}

export const sessionCookie = (context: WorkerContext, identity: Identity): Promise<string> =>
  cookieWith(context, SESSION, identity, "person" in identity ? PERSON_SESSION_SECONDS : KEY_SESSION_SECONDS);

export const signedOutCookie = (context: WorkerContext): string => expiredCookie(context, SESSION);
