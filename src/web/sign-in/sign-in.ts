import {
  authorizationErrorRedirect,
  type AuthRequest,
  type OAuthHelpers,
} from "@cloudflare/workers-oauth-provider";
import { callerWithKey } from "../../auth/authenticate.ts";
import { ClientDocuments } from "../../auth/oauth/client-documents.ts";
import { askProvider, fitsInKv, type Grant, providerFor } from "../../auth/oauth/provider.ts";
import {
  ENDPOINTS,
  NO_RESOURCE,
  pathOf,
  type Resource,
  resourceAtUrl,
  trimResourceSlash,
  userOf,
} from "../../auth/oauth/resource.ts";
import { coversServer } from "../../policy/rules.ts";
import { urlOf, type WorkerContext } from "../../runtime/core/context.ts";
import { HttpError } from "../../runtime/core/http-error.ts";
import { sha256 } from "../../runtime/platform/digest.ts";
import { readOwnForm } from "../pages/form.ts";
import { showingErrors } from "../pages/page.tsx";
import { answerSignInPage } from "./sign-in-page.tsx";

/**
 * The form posts back to the URL that showed it, so nothing is stored until a good key is given.
 * A faulty request is shown, not sent back: anyone can register a redirect, and we would forward to it.
 */
export function signIn(context: WorkerContext): Promise<Response> {
  return showingErrors("This app cannot be connected", () => askProvider(context, () => answer(context)));
}

async function answer(context: WorkerContext): Promise<Response> {
  const { request, env, catalog, onEvent } = context;
  const form = request.method === "POST" ? await readOwnForm(request) : undefined;
  const url = new URL(request.url);
  const named = resourceNamedIn(context, url);
  if (!fitsInKv(url.searchParams.get("client_id")))
    throw new HttpError(400, "The app's client_id is too long.");
  trimResourceSlash(url.searchParams);
  const documents = new ClientDocuments(context);
  const apiFor = (resource: Resource) => documents.serve(providerFor(context, resource)).getOAuthApi(env);
  const api = apiFor(named ?? NO_RESOURCE);
  const asked = await api.parseAuthRequest(new Request(urlOf(context, ENDPOINTS.authorize) + url.search));
  if (!asked.codeChallenge) throw new HttpError(400, "The app must use PKCE, and sent no code_challenge.");

  const show = async (problem?: string) =>
    answerSignInPage({
      client: await api.describeConsent(asked),
      host: url.host,
      server: named?.server,
      problem,
    });
  if (!form) return show();
  if (form.get("decision") === "deny") return leaveFor(authorizationErrorRedirect(asked, "access_denied"));

  const key = form.get("key")?.trim() ?? "";
  const resource = named ?? { server: form.get("server")?.trim() ?? "", transport: "mcp" };
  const caller = await callerWithKey(context, key);
  if (!caller) return show("That key is not valid. It may have expired or been revoked.");
  if (caller.rules.approver) return show("That key only approves calls. Use one that may make them.");
  if (!catalog.servers.has(resource.server) || !coversServer(caller.rules, resource.server))
    return show("That key opens no server of this name. Check the key, and the URL that you gave the app.");

  const redirectTo = await grant(context, apiFor(resource), asked, resource, {
    keyHash: await sha256(key),
  });
  await documents.keepCopy();
  onEvent({
    event: "signed in",
    server: resource.server,
    caller: caller.name,
    client: asked.clientId,
  });
  return leaveFor(redirectTo);
}

/** Clients older than 2025-06-18 name none, and the page then asks. */
function resourceNamedIn(context: WorkerContext, { searchParams }: URL): Resource | undefined {
  const written = searchParams.get("resource");
  if (written === null) return undefined;
  const resource = resourceAtUrl(context, URL.parse(written));
  if (!resource)
    throw new HttpError(400, `The app must be given a server's URL: ${urlOf(context, "/<server>/mcp")}.`);
  return resource;
}

async function grant(
  context: WorkerContext,
  api: OAuthHelpers,
  asked: AuthRequest,
  resource: Resource,
  props: Grant,
) {
  const { redirectTo } = await api.completeAuthorization({
    request: { ...asked, resource: urlOf(context, pathOf(resource)) },
    userId: userOf(resource),
    metadata: {},
    // The key's rules decide. Scopes are only echoed, since some clients check that they got what they asked.
    scope: asked.scope,
    props,
    // Several people may use one client, and one must not sign the others out.
    revokeExistingGrants: false,
  });
  return redirectTo;
}

/** 303, so that the browser does not post the key again to the app. */
const leaveFor = (location: string): Response =>
  new Response(null, { status: 303, headers: { Location: location, "Cache-Control": "no-store" } });
