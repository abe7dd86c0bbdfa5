import { askProvider } from "../../auth/oauth/provider.ts";
import { serversOpenedBy } from "../../auth/oauth/resource.ts";
import type { WorkerContext } from "../../runtime/core/context.ts";
import { readOwnForm } from "../pages/form.ts";
import { showingErrors } from "../pages/page.tsx";
import { visitorOf } from "../session/visitor.ts";
import { readAppRequest } from "./app-request.ts";
import { offerToConnect } from "./pending-app.ts";
import { leaveForProvider } from "./provider.ts";
import { answerSignInPage } from "./sign-in-page.tsx";

/**
 * The form posts back to the URL that showed it, so nothing is stored until a good key is given.
 * A faulty request is shown, not sent back: anyone can register a redirect, and we would forward to it.
 */
export function signIn(context: WorkerContext): Promise<Response> {
  return showingErrors("This app cannot be connected", () => askProvider(context, () => answer(context)));
}

async function answer(context: WorkerContext): Promise<Response> {
  const { request } = context;
  const form = request.method === "POST" ? await readOwnForm(request) : undefined;
  const query = new URL(request.url).search;
  const app = await readAppRequest(context, query);
  const show = async (problem?: string) =>
    answerSignInPage({ context, client: await app.describe(), server: app.server, problem });
  if (!form) return show();
  if (form.get("decision") === "deny") return app.deny();

  const server = app.server ?? form.get("server")?.trim() ?? "";
  const consent = { query, server };
  const provider = form.get("provider");
  // Enter in the key's field presses the first button, which is a provider's, so a key comes first.
  const hasKey = Boolean(form.get("key")?.trim());
  if (provider && !hasKey) {
    if (!server) return show("Give the server's name first.");
    // A provider may let a returning person straight through, so each app is agreed to here first.
    return leaveForProvider(context, { kind: "authorize", provider, consent });
  }

  const { caller, identity } = (hasKey ? await visitorOf(context, form) : undefined) ?? {};
  if (!caller || !identity) return show("That key is not valid. It may have expired or been revoked.");
  if (caller.rules.approver) return show("That key only approves calls. Use one that may make them.");
  if (serversOpenedBy(context, server, caller).length === 0)
    return show("That key opens no server of this name. Check the key, and the URL that you gave the app.");

  const offer = form.has("connect") ? await offerToConnect(context, consent, caller, identity) : undefined;
  return offer ?? app.grant(server, caller, identity);
}
