import { personId, personWithClaims } from "../../auth/callers/person.ts";
import type { Provider } from "../../catalog/settings.ts";
import { coversServer } from "../../policy/rules.ts";
import { askAccount, DIRECTORY } from "../../runtime/accounts/ask.ts";
import { claimsOf } from "../../runtime/accounts/sign-in-store.ts";
import { slotsOf } from "../../runtime/accounts/slot.ts";
import { forgetAccount } from "../../runtime/accounts/signed-in-person.ts";
import type { Caller } from "../../runtime/core/caller.ts";
import type { WorkerContext } from "../../runtime/core/context.ts";
import { problemEvent } from "../../runtime/core/events.ts";
import { HttpError } from "../../runtime/core/http-error.ts";
import { clientAtProvider } from "../../runtime/oauth-client/client.ts";
import { redeemCode } from "../../runtime/oauth-client/tokens.ts";
import { userInfo } from "../../runtime/oauth-client/user-info.ts";
import {
  beginRoundTrip,
  providerCallback,
  type Purpose,
  reportingProviderErrors,
  type RoundTrip,
} from "../session/round-trip.ts";
import type { Visitor } from "../session/visitor.ts";

/** Signing in at an OpenID Connect provider. */

function providerNamed({ catalog }: WorkerContext, name: string): Provider {
  const provider = catalog.settings.providers.find((each) => each.name === name);
  if (!provider) throw new HttpError(400, "There is no such way to sign in here. Start again.");
  return provider;
}

export function leaveForProvider(context: WorkerContext, purpose: Extract<Purpose, { provider: string }>) {
  const provider = providerNamed(context, purpose.provider);
  return reportingProviderErrors(context, async () =>
    beginRoundTrip(
      context,
      await clientAtProvider(context, provider),
      providerCallback(provider.name),
      purpose,
    ),
  );
}

/** Those that a sign-in at this provider fills too. */
function slotsFilledBy({ catalog }: WorkerContext, { name }: Provider, caller: Caller): string[] {
  return [...catalog.servers.values()]
    .flatMap(({ info }) => (coversServer(caller.rules, info.name) ? slotsOf(info, caller) : []))
    .filter(({ flow }) => flow && "signIn" in flow && flow.signIn === name)
    .map(({ id }) => id);
}

/** Whom the provider has sent back. Nothing is stored for someone whom no rule lets in. */
export async function arriveFromProvider(
  context: WorkerContext,
  name: string,
  trip: RoundTrip,
): Promise<Required<Visitor>> {
  const provider = providerNamed(context, name);
  const { issuer, title } = provider;
  const client = await clientAtProvider(context, provider);
  const { tokens, claims: idClaims = {} } = await redeemCode(client, new URL(context.request.url), trip);
  const subject = String(idClaims.sub);
  const signIn = {
    issuer,
    subject,
    tokens,
    idClaims,
    userInfo: await userInfo(client, tokens.access, subject),
  };

  const id = await personId(issuer, subject);
  const claims = claimsOf(signIn);
  const caller = personWithClaims(context.env, provider, id, claims);
  if (!caller) {
    const given = Object.keys(claims).sort().join(", ");
    context.onEvent(
      problemEvent(`A person at "${name}" fits no entry under "people". Their claims are: ${given}.`),
    );
    throw new HttpError(403, `Your account at ${title} has no access here. Ask the server's operator.`);
  }
  if ("connecting" in trip.purpose && trip.purpose.connecting.callerId !== id)
    throw new HttpError(403, `That is another account at ${title} than the one that you signed in with.`);

  await askAccount(context, DIRECTORY, "enrol", { id, name: caller.name });
  const epoch = await askAccount(context, id, "signIn", signIn, slotsFilledBy(context, provider, caller));
  forgetAccount(id);
  if (!epoch) throw new HttpError(403, "The server's operator has revoked your access.");
  return { caller, identity: { person: id, epoch } };
}
