import { serversOpenedBy } from "../../auth/oauth/resource.ts";
import { askProvider } from "../../auth/oauth/provider.ts";
import { coversServer } from "../../policy/rules.ts";
import { connect } from "../../runtime/accounts/connections.ts";
import { type CredentialSlot, slotOf } from "../../runtime/accounts/slot.ts";
import type { Caller } from "../../runtime/core/caller.ts";
import { urlOf, type WorkerContext } from "../../runtime/core/context.ts";
import { HttpError } from "../../runtime/core/http-error.ts";
import { clientOfFlow } from "../../runtime/oauth-client/client.ts";
import { redeemCode } from "../../runtime/oauth-client/tokens.ts";
import { seeOther, showingErrors } from "../pages/page.tsx";
import { withCookies } from "../session/cookies.ts";
import {
  type Connecting,
  type Consent,
  endRoundTrip,
  reportingProviderErrors,
  type RoundTrip,
} from "../session/round-trip.ts";
import { sessionCookie, type Visitor, visitorOf } from "../session/visitor.ts";
import { readAppRequest } from "../sign-in/app-request.ts";
import { grantTo, offerToConnect } from "../sign-in/pending-app.ts";
import { arriveFromProvider } from "../sign-in/provider.ts";

/** Where a provider, or an API's OAuth server, sends the browser back to. */
export function callback(context: WorkerContext): Promise<Response> {
  return showingErrors("That did not work", () =>
    reportingProviderErrors(context, () => endRoundTrip(context, (trip) => finish(context, trip))),
  );
}

async function finish(context: WorkerContext, trip: RoundTrip): Promise<Response> {
  const { purpose } = trip;
  const back = (route: string) => seeOther(urlOf(context, route));
  if (new URL(context.request.url).searchParams.get("error") === "access_denied") {
    if (purpose.kind !== "authorize")
      return back(("returnTo" in purpose ? purpose : purpose.connecting).returnTo);
    return askProvider(context, async () => (await readAppRequest(context, purpose.consent.query)).deny());
  }
  if (purpose.kind === "connect") {
    await storeGrant(context, purpose.connecting, trip);
    return back(purpose.connecting.returnTo);
  }

  const person = await arriveFromProvider(context, purpose.provider, trip);
  const session = await sessionCookie(context, person.identity);
  if (purpose.kind === "authorize")
    return withCookies(await answerApp(context, purpose.consent, person), session);
  if (purpose.kind === "visit") return withCookies(back(purpose.returnTo), session);
  await connect(context, person.caller, slotFor(context, purpose.connecting, person.caller), {
    kind: "signIn",
  });
  return withCookies(back(purpose.connecting.returnTo), session);
}

async function answerApp(context: WorkerContext, consent: Consent, { caller, identity }: Required<Visitor>) {
  const { server } = consent;
  if (caller.rules.approver) throw new HttpError(403, "You may approve calls here, but not make them.");
  if (serversOpenedBy(context, server, caller).length === 0)
    throw new HttpError(
      403,
      "Your account opens no server of this name. Check the URL that you gave the app.",
    );
  return (
    (await offerToConnect(context, consent, caller, identity)) ?? grantTo(context, consent, caller, identity)
  );
}

/** The slot that the trip set out to fill, unless a deploy has changed it meanwhile. */
function slotFor(
  { catalog }: WorkerContext,
  { server, name, slotId }: Connecting,
  caller: Caller,
): CredentialSlot {
  const info = coversServer(caller.rules, server) ? catalog.servers.get(server)?.info : undefined;
  const slot = info && slotOf(info, name, caller);
  if (slot?.id !== slotId) throw new HttpError(409, "The server has changed meanwhile. Open the link again.");
  return slot;
}

async function storeGrant(context: WorkerContext, connecting: Connecting, trip: RoundTrip): Promise<void> {
  const { caller } = (await visitorOf(context)) ?? {};
  if (caller?.id !== connecting.callerId)
    throw new HttpError(403, "You are no longer signed in as the one who began this. Open the link again.");
  const slot = slotFor(context, connecting, caller);
  if (!slot.flow) throw new HttpError(409, "The server no longer connects this way. Open the link again.");
  const client = await clientOfFlow(context, slot.flow, slot.binding);
  const { tokens } = await redeemCode(client, new URL(context.request.url), trip);
  await connect(context, caller, slot, { kind: "oauth", tokens });
}
