import type { RequestPlan } from "../../catalog/request.ts";
import { basicHeader } from "../request/basic.ts";
import type { HeaderMap } from "../request/headers.ts";
import { TemplateContext } from "../request/template-context.ts";
import { addressFrom } from "../request/url.ts";
import { checkDestination } from "../upstream/destination.ts";

/** An OAuth client, ready to ask for a token. */
export interface OAuthClient {
  clientId: string;
  clientSecret: string;
  tokenUrl: URL;
  scopes: string[];
  audience?: string;
  /** Apart from the API request's, because the client's secret is bound to the token host. */
  templates: TemplateContext;
}

/** Sets Basic credentials, or gives the OAuth client whose token the request still needs. */
export function resolveAuthorization(
  { authorization, limits }: RequestPlan,
  templates: TemplateContext,
  headers: HeaderMap,
): OAuthClient | undefined {
  if (!authorization) return undefined;
  if (authorization.kind === "basic") {
    headers.set(
      "authorization",
      basicHeader(templates.text(authorization.username), templates.text(authorization.password)),
    );
    return undefined;
  }
  const tokenTemplates = templates.fork();
  const client = {
    ...authorization,
    clientId: tokenTemplates.text(authorization.clientId),
    clientSecret: tokenTemplates.text(authorization.clientSecret),
    tokenUrl: addressFrom(authorization.tokenUrl, tokenTemplates),
    templates: tokenTemplates,
  };
  checkDestination(client.tokenUrl, { templates: tokenTemplates, limits });
  return client;
}
