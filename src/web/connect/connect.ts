import { coversServer } from "../../policy/rules.ts";
import { askAccount } from "../../runtime/accounts/ask.ts";
import { connect, disconnect, pastedCredential } from "../../runtime/accounts/connections.ts";
import { linkTagOf, slotsOf } from "../../runtime/accounts/slot.ts";
import type { Caller } from "../../runtime/core/caller.ts";
import { urlOf, type WorkerContext } from "../../runtime/core/context.ts";
import { HttpError } from "../../runtime/core/http-error.ts";
import { clientOfFlow } from "../../runtime/oauth-client/client.ts";
import { readOwnForm } from "../pages/form.ts";
import { seeOther, showingErrors } from "../pages/page.tsx";
import { withCookies } from "../session/cookies.ts";
import {
  beginRoundTrip,
  providerCallback,
  reportingProviderErrors,
  requireStorageKey,
} from "../session/round-trip.ts";
import { sessionCookie, signedOutCookie, visitorOf } from "../session/visitor.ts";
import { pendingAppOf } from "../sign-in/pending-app.ts";
import { leaveForProvider } from "../sign-in/provider.ts";
import { answerConnectionsPage, type Offer } from "./connections-page.tsx";
import { answerProofPage } from "./proof-page.tsx";

/** A link that a call gave: for one server, and for the caller whose tag it holds. */
interface Link {
  server: string;
  tag: string;
}

const ANOTHERS_LINK = "This link was made for someone else. Use the key or account that your app uses.";

/** The page's own route, with its query. */
function routeHere({ request, basePath }: WorkerContext): string {
  const { pathname, search } = new URL(request.url);
  return pathname.slice(basePath.length) + search;
}

/** `/connect`, and each link below it. Nothing is shown or changed before the visitor proves who they are. */
export function connectPage(context: WorkerContext, link?: Link): Promise<Response> {
  return showingErrors("Nothing was changed", async () => {
    requireStorageKey(context);
    const form = context.request.method === "POST" ? await readOwnForm(context.request) : undefined;
    const returnTo = routeHere(context);
    const reload = () => seeOther(urlOf(context, returnTo));
    if (form?.has("sign-out")) return withCookies(reload(), signedOutCookie(context));

    const { caller, identity } = (await visitorOf(context, form)) ?? {};
    const askForProof = (problem?: string) => answerProofPage(context, returnTo, problem);
    if (!caller) {
      const problem = form?.has("key") ? "That key is not valid." : "You are no longer signed in.";
      return askForProof(form && problem);
    }
    if (link && link.tag !== (await linkTagOf(caller))) return askForProof(ANOTHERS_LINK);
    if (form?.has("key") && identity) return withCookies(reload(), await sessionCookie(context, identity));

    const offers = offersTo(context, caller, link);
    const returnToApp = await pendingAppOf(context, caller);
    if (form?.has("continue") && returnToApp) return returnToApp();
    let problem: HttpError | undefined;
    try {
      if (form) return (await act(context, caller, offers, form)) ?? reload();
    } catch (error) {
      if (!(error instanceof HttpError)) throw error;
      problem = error;
    }
    const { connections } = await askAccount(context, caller.id, "summary");
    const hasApp = Boolean(returnToApp);
    return answerConnectionsPage({
      context,
      caller,
      offers,
      connections,
      isLink: Boolean(link),
      hasApp,
      problem,
    });
  });
}

function offersTo({ catalog }: WorkerContext, caller: Caller, link?: Link): Offer[] {
  return [...catalog.servers.values()]
    .filter(({ info }) => coversServer(caller.rules, info.name) && (!link || link.server === info.name))
    .flatMap(({ info }) => slotsOf(info, caller).map((slot) => ({ info, slot })));
}

/** Does what a button asked. Gives a response where that leads off the page. */
async function act(context: WorkerContext, caller: Caller, offers: Offer[], form: URLSearchParams) {
  if (form.has("continue"))
    throw new HttpError(400, "The app has waited too long. Connect again from the app.");
  const slotId = form.get("slot") ?? "";
  if (form.has("remove")) return void (await disconnect(context, caller, slotId));
  const offer = offers.find(({ info, slot }) => slot.id === slotId && info.name === form.get("server"));
  if (!offer) throw new HttpError(409, "The server has changed since this page was shown. Try again.");
  if (form.has("authorize")) return reportingProviderErrors(context, () => authorize(context, caller, offer));
  await connect(context, caller, offer.slot, pastedCredential(form.get("value") ?? ""));
}

async function authorize(context: WorkerContext, caller: Caller, { info, slot }: Offer): Promise<Response> {
  const { flow, binding, name, id: slotId } = slot;
  if (!flow) throw new HttpError(400, `${name} is pasted, not obtained by signing in.`);
  const connecting = { callerId: caller.id, server: info.name, name, slotId, returnTo: routeHere(context) };
  const provider = "signIn" in flow ? flow.signIn : undefined;
  if (provider && caller.role === "person" && caller.name.startsWith(`${provider}:`))
    return leaveForProvider(context, { kind: "reconnect", provider, connecting });
  const callback = provider ? providerCallback(provider) : `/connect/${info.name}/callback`;
  return beginRoundTrip(context, await clientOfFlow(context, flow, binding), callback, {
    kind: "connect",
    connecting,
  });
}
