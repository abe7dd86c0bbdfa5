import type { Caller } from "../../runtime/core/caller.ts";
import { urlOf, type WorkerContext } from "../../runtime/core/context.ts";
import { BoundedMap } from "../../runtime/platform/bounded-map.ts";
import { callerWithIdentity } from "../callers/identity.ts";
import type { Grant } from "./provider.ts";
import { offersOAuth, pathOf, resourceOfToken } from "./resource.ts";

/** How long an isolate trusts what KV said of a token. The key or person behind it is checked every time. */
const TRUST_MS = 5000;

const trusted = new BoundedMap<string, Grant & { origin: string; until: number }>(2000);

/** Whoever granted this token, if both still stand. */
export async function callerWithToken(context: WorkerContext, token: string): Promise<Caller | undefined> {
  const url = new URL(context.request.url);
  const known = trusted.get(token);
  const grant =
    known?.origin === url.origin && known.until > Date.now() ? known : await readGrant(context, token, url);
  return grant && callerWithIdentity(context, grant);
}

async function readGrant(context: WorkerContext, token: string, { origin }: URL): Promise<Grant | undefined> {
  const resource = resourceOfToken(token);
  if (!resource || !offersOAuth(context)) return undefined;
  const askedAt = Date.now();
  const { askProvider, providerFor } = await import("./provider.ts");
  const valid = await askProvider(context, () =>
    providerFor(context, resource).validateToken<Grant>(urlOf(context, pathOf(resource)), token, context.env),
  );
  if (valid)
    trusted.set(token, {
      ...valid.props,
      origin,
      until: Math.min(askedAt + TRUST_MS, valid.expiresAt * 1000),
    });
  return valid?.props;
}

/** The part that a grant's code and all its tokens share. */
export const grantIdOf = (token: string): string => token.slice(0, token.lastIndexOf(":"));

/** Names the grant's record in KV, and the object in which its requests take turns. */
export const grantKeyOf = (token: string): string => `grant:${grantIdOf(token)}`;

/** The code or token that a request to the token endpoint presents. */
export function tokenIn(form: URLSearchParams): string {
  const grantType = form.get("grant_type");
  return form.get(grantType ? (grantType === "refresh_token" ? grantType : "code") : "token") ?? "";
}

/** After the token endpoint has seen a grant, its tokens may be revoked. */
export function forgetGrant(grantId: string): void {
  for (const token of trusted.keys()) if (token.startsWith(grantId)) trusted.delete(token);
}
