import { authorizationErrorRedirect, type AuthRequest } from "@cloudflare/workers-oauth-provider";
import type { Identity } from "../../auth/callers/identity.ts";
import { ClientDocuments } from "../../auth/oauth/client-documents.ts";
import { fitsInKv, providerFor } from "../../auth/oauth/provider.ts";
import {
  ENDPOINTS,
  NO_RESOURCE,
  pathOf,
  type Resource,
  resourceAtUrl,
  trimResourceSlash,
  userOf,
} from "../../auth/oauth/resource.ts";
import type { Caller } from "../../runtime/core/caller.ts";
import { urlOf, type WorkerContext } from "../../runtime/core/context.ts";
import { HttpError } from "../../runtime/core/http-error.ts";
import { seeOther } from "../pages/page.tsx";

/** Clients older than 2025-06-18 name none, and the page then asks. */
function resourceNamedIn(context: WorkerContext, parameters: URLSearchParams): Resource | undefined {
  const written = parameters.get("resource");
  if (written === null) return undefined;
  const resource = resourceAtUrl(context, URL.parse(written));
  if (!resource)
    throw new HttpError(400, `The app must be given a server's URL: ${urlOf(context, "/<server>/mcp")}.`);
  return resource;
}

/** An app's authorization request, checked, with the ways to answer it. Use it within `askProvider`. */
export async function readAppRequest(context: WorkerContext, query: string) {
  const parameters = new URLSearchParams(query);
  const named = resourceNamedIn(context, parameters);
  if (!fitsInKv(parameters.get("client_id"))) throw new HttpError(400, "The app's client_id is too long.");
  trimResourceSlash(parameters);
  const documents = new ClientDocuments(context);
  const apiFor = (resource: Resource) =>
    documents.serve(providerFor(context, resource)).getOAuthApi(context.env);
  const api = apiFor(named ?? NO_RESOURCE);
  const asked: AuthRequest = await api.parseAuthRequest(
    new Request(`${urlOf(context, ENDPOINTS.authorize)}?${parameters}`),
  );
  if (!asked.codeChallenge) throw new HttpError(400, "The app must use PKCE, and sent no code_challenge.");

  return {
    server: named?.server,
    describe: () => api.describeConsent(asked),
    deny: () => seeOther(authorizationErrorRedirect(asked, "access_denied")),

    async grant(server: string, { name }: Caller, props: Identity): Promise<Response> {
      const resource = named ?? { server, transport: "mcp" };
      const { redirectTo } = await apiFor(resource).completeAuthorization({
        request: { ...asked, resource: urlOf(context, pathOf(resource)) },
        userId: userOf(resource),
        metadata: {},
        // The caller's rules decide. Scopes are only echoed, since some clients check that they got what they asked.
        scope: asked.scope,
        props,
        // Several people may use one client, and one must not sign the others out.
        revokeExistingGrants: false,
      });
      await documents.keepCopy();
      context.onEvent({ event: "signed in", server: resource.server, caller: name, client: asked.clientId });
      return seeOther(redirectTo);
    },
  };
}
