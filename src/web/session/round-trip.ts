import { howToSet, STORAGE_KEY_SECRET } from "../../catalog/settings.ts";
import { urlOf, type WorkerContext } from "../../runtime/core/context.ts";
import { problemEvent } from "../../runtime/core/events.ts";
import { HttpError } from "../../runtime/core/http-error.ts";
import type { CodeClient } from "../../runtime/oauth-client/client.ts";
import { ProviderError } from "../../runtime/oauth-client/error.ts";
import { authorizationUrl, type RoundTripProof } from "../../runtime/oauth-client/tokens.ts";
import { isRandomId, randomId } from "../../runtime/platform/random-id.ts";
import { hasStorageKey } from "../../runtime/platform/sealing.ts";
import { seeOther } from "../pages/page.tsx";
import { cookieWith, expiredCookie, readCookie, withCookies } from "./cookies.ts";

/** A visit to an OAuth server. Only the browser that began it holds the cookie with which it can be finished. */

/** An app's request, which the person at this browser has agreed to. */
export interface Consent {
  query: string;
  server: string;
}

/** A credential that the trip is to obtain. */
export interface Connecting {
  callerId: string;
  server: string;
  name: string;
  slotId: string;
  returnTo: string;
}

export type Purpose =
  | { kind: "authorize"; provider: string; consent: Consent }
  | { kind: "visit"; provider: string; returnTo: string }
  /** A person signs in anew, for an API that takes their sign-in's tokens. */
  | { kind: "reconnect"; provider: string; connecting: Connecting }
  | { kind: "connect"; connecting: Connecting };

export type RoundTrip = RoundTripProof & { purpose: Purpose };

export const TRIP_SECONDS = 900;

export const providerCallback = (provider: string): string => `/sign-in/${provider}/callback`;

export function requireStorageKey({ env, onEvent }: WorkerContext): void {
  if (hasStorageKey(env)) return;
  const problem = `${STORAGE_KEY_SECRET} is not set, or is too short.`;
  onEvent(problemEvent(`${problem} ${howToSet(STORAGE_KEY_SECRET, "secret")}`));
  throw new HttpError(501, `Nothing can be stored here: ${problem} Tell the server's operator.`);
}

export async function beginRoundTrip(
  context: WorkerContext,
  client: CodeClient,
  callback: string,
  purpose: Purpose,
): Promise<Response> {
  requireStorageKey(context);
  const redirectUri = urlOf(context, callback);
  const proof = { redirectUri, state: randomId(), verifier: randomId() + randomId(), nonce: randomId() };
  const cookie = await cookieWith(context, `trip-${proof.state}`, { ...proof, purpose }, TRIP_SECONDS);
  return withCookies(seeOther(await authorizationUrl(client, proof)), cookie);
}

/** Gives `finish` the trip that this request is the end of. */
export async function endRoundTrip(context: WorkerContext, finish: (trip: RoundTrip) => Promise<Response>) {
  const { origin, pathname, searchParams } = new URL(context.request.url);
  const state = searchParams.get("state") ?? "";
  const trip = isRandomId(state) ? await readCookie<RoundTrip>(context, `trip-${state}`) : undefined;
  if (trip?.redirectUri !== origin + pathname)
    throw new HttpError(400, "This was begun in another browser, or too long ago. Start again.");
  return withCookies(await finish(trip), expiredCookie(context, `trip-${state}`));
}

/** The log gets the reason, and the person what to do. */
export async function reportingProviderErrors(context: WorkerContext, work: () => Promise<Response>) {
  try {
    return await work();
  } catch (error) {
    if (!(error instanceof ProviderError)) throw error;
    context.onEvent(problemEvent(`A sign-in or connection failed. ${error.message}`));
    throw error.kind === "unavailable"
      ? new HttpError(
          503,
          "The provider could not be used. Try again shortly, or tell the server's operator, whose log has the reason.",
        )
      : new HttpError(400, "The provider did not accept this attempt. Start again.");
  }
}
