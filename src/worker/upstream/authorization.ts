import type { RequestPlan } from "../../catalog/request.ts";
import { checkDestination } from "./destination.ts";
import type { HeaderMap } from "./headers.ts";
import { Scope } from "./scope.ts";
import { addressFrom } from "./url.ts";

/** An OAuth client, ready to ask for a token. */
export interface Credentials {
  clientId: string;
  clientSecret: string;
  tokenUrl: URL;
  scopes: string[];
  audience?: string;
  /** Apart from the API request's, because the client's secret is bound to the token host. */
  scope: Scope;
}

/** RFC 7617. */
export function basicHeader(username: string, password: string): string {
  return `Basic ${new TextEncoder().encode(`${username}:${password}`).toBase64()}`;
}

/** Sets Basic credentials, or gives the OAuth client whose token the request still needs. */
export function resolveAuthorization(
  { authorization, limits }: RequestPlan,
  scope: Scope,
  headers: HeaderMap,
): Credentials | undefined {
  if (!authorization) return undefined;
  if (authorization.kind === "basic") {
    headers.set(
      "authorization",
      basicHeader(scope.text(authorization.username), scope.text(authorization.password)),
    );
    return undefined;
  }
  const tokenScope = new Scope(scope.call);
  const client = {
    ...authorization,
    clientId: tokenScope.text(authorization.clientId),
    clientSecret: tokenScope.text(authorization.clientSecret),
    tokenUrl: addressFrom(authorization.tokenUrl, tokenScope),
    scope: tokenScope,
  };
  checkDestination(client.tokenUrl, { scope: tokenScope, limits });
  return client;
}
