import type { Identity } from "../../auth/callers/identity.ts";
import { askProvider } from "../../auth/oauth/provider.ts";
import { serversOpenedBy } from "../../auth/oauth/resource.ts";
import { askAccount } from "../../runtime/accounts/ask.ts";
import { connectUrl, slotsOf } from "../../runtime/accounts/slot.ts";
import type { Caller } from "../../runtime/core/caller.ts";
import type { WorkerContext } from "../../runtime/core/context.ts";
import { isRandomId, randomId } from "../../runtime/platform/random-id.ts";
import { hasStorageKey } from "../../runtime/platform/sealing.ts";
import { seeOther } from "../pages/page.tsx";
import { cookieWith, expiredCookie, readCookie, withCookies } from "../session/cookies.ts";
import { type Consent, TRIP_SECONDS } from "../session/round-trip.ts";
import { sessionCookie } from "../session/visitor.ts";
import { readAppRequest } from "./app-request.ts";

/** An app that has been agreed to, and waits while its user connects their account. */
interface PendingApp {
  consent: Consent;
  callerId: string;
  identity: Identity;
}

/** The way to the connect page, if the server needs a credential that this caller has not stored. */
export async function offerToConnect(
  context: WorkerContext,
  consent: Consent,
  caller: Caller,
  identity: Identity,
): Promise<Response | undefined> {
  const servers = hasStorageKey(context.env) ? serversOpenedBy(context, consent.server, caller) : [];
  const wanted = servers.flatMap(({ info }) =>
    slotsOf(info, caller).map((slot) => ({ server: info.name, slot })),
  );
  if (wanted.length === 0) return undefined;
  const stored = await askAccount(
    context,
    caller.id,
    "credentials",
    wanted.map(({ slot }) => slot),
    [],
  );
  // One server is offered now. Any other gives its link when it is first called.
  const missing = wanted[stored.indexOf("none")];
  if (!missing) return undefined;
  const id = randomId();
  const pending: PendingApp = { consent, callerId: caller.id, identity };
  return withCookies(
    seeOther(`${await connectUrl(context, missing.server, caller)}?app=${id}`),
    await cookieWith(context, `app-${id}`, pending, TRIP_SECONDS),
    await sessionCookie(context, identity),
  );
}

export const grantTo = (context: WorkerContext, consent: Consent, caller: Caller, identity: Identity) =>
  askProvider(context, async () =>
    (await readAppRequest(context, consent.query)).grant(consent.server, caller, identity),
  );

/** What sends this caller back to the app that the page's URL says is waiting, if one still is. */
export async function pendingAppOf(context: WorkerContext, caller: Caller) {
  const id = new URL(context.request.url).searchParams.get("app") ?? "";
  const pending = isRandomId(id) ? await readCookie<PendingApp>(context, `app-${id}`) : undefined;
  if (pending?.callerId !== caller.id) return undefined;
  return async () =>
    withCookies(
      await grantTo(context, pending.consent, caller, pending.identity),
      expiredCookie(context, `app-${id}`),
    );
}
