import {
  AuthorizationError,
  CimdFetchError,
  OAuthAuthorizationServer,
  type OAuthAuthorizationServerOptions,
  OAuthError,
} from "@cloudflare/workers-oauth-provider";
import { urlOf, type WorkerContext } from "../../runtime/core/context.ts";
import { faultEvent, problemEvent } from "../../runtime/core/events.ts";
import { HttpError } from "../../runtime/core/http-error.ts";
import type { Env } from "../../runtime/platform/env.ts";
import { callerWithIdentity, type Identity } from "../callers/identity.ts";
import { ENDPOINTS, pathOf, type Resource } from "./resource.ts";

/** All that a grant holds. The provider encrypts it under the token. */
export type Grant = Identity;

const HOUR = 3600;
/** Each refresh costs two KV writes. A long life keeps no ended key alive: it is checked on each request. */
const ACCESS_TOKEN_SECONDS = 8 * HOUR;
export const IDLE_GRANT_SECONDS = 30 * 24 * HOUR;

/** Made for each use, and for one resource: the hostname is not known before, and no server is listed. */
export function providerFor(
  context: WorkerContext,
  resource: Resource,
  more?: Partial<OAuthAuthorizationServerOptions<Env>>,
): OAuthAuthorizationServer<Env> {
  return new OAuthAuthorizationServer<Env>({
    issuer: urlOf(context, ""),
    resources: [urlOf(context, pathOf(resource))],
    authorizeEndpoint: context.basePath + ENDPOINTS.authorize,
    tokenEndpoint: context.basePath + ENDPOINTS.token,
    clientRegistrationEndpoint: context.basePath + ENDPOINTS.register,
    accessTokenTTL: ACCESS_TOKEN_SECONDS,
    refreshTokenTTL: IDLE_GRANT_SECONDS,
    refreshTokenIdleTTL: IDLE_GRANT_SECONDS,
    clientIdMetadataDocumentEnabled: true,
    // Its copy of each document is a KV write that any stranger could cause. See client-documents.ts.
    clientIdMetadataDocumentFallback: false,
    // Desktop clients come back by a scheme of their own, such as cursor://.
    allowPrivateUseRedirectUris: true,
    tokenExchangeCallback: ({ props }) => refuseEndedGrant(context, props as Grant),
    // The reason is a fixed word. The description and detail could quote the request.
    onError: ({ code, internal }) => reportRefusal(context, `${code} (${internal.reason})`),
    ...more,
  });
}

const reportRefusal = ({ onEvent }: WorkerContext, reason: string): void =>
  onEvent(problemEvent(`An OAuth request was refused: ${reason}`));

/** `invalid_grant` deletes the grant, and sends the client back to the sign-in page. */
export async function refuseEndedGrant(context: WorkerContext, grant: Grant): Promise<void> {
  if (await callerWithIdentity(context, grant)) return;
  throw new OAuthError("invalid_grant", {
    description: `The ${"keyHash" in grant ? "key" : "sign-in"} behind this grant has ended. Sign in again.`,
  });
}

/** Runs the provider, and turns whatever it throws into an `HttpError`. */
export async function askProvider<T>(context: WorkerContext, work: () => Promise<T>): Promise<T> {
  try {
    return await work();
  } catch (error) {
    if (error instanceof HttpError) throw error;
    if (error instanceof AuthorizationError) {
      reportRefusal(context, `${error.code} (${error.description})`);
      // An app keeps its registration, so merely connecting again would send the same request.
      throw new HttpError(
        400,
        `The app's request was refused: ${error.description}. Remove this server from the app, or clear its sign-in there, and then add it again.`,
      );
    }
    if (error instanceof CimdFetchError)
      throw new HttpError(
        400,
        "The app's metadata document could not be fetched, or is not valid. The Worker's log has the reason.",
      );
    context.onEvent(faultEvent(error));
    throw new HttpError(503, "The OAuth store could not be reached. Try again shortly.");
  }
}

/** KV throws on a key over 512 bytes, which would read as an outage. No id of ours comes near. */
export const fitsInKv = (id: string | null): boolean => new TextEncoder().encode(id ?? "").length <= 400;

/** Of an `ExecutionContext`, the provider uses only `waitUntil`. */
export const executionContextOf = ({ waitUntil }: WorkerContext) => ({ waitUntil }) as ExecutionContext;
