import { ALL_SERVERS } from "../catalog/server.ts";
import { howToSet, MIN_OWNER_KEY_LENGTH, OWNER_KEY_SECRET } from "../catalog/settings.ts";
import { coversServer } from "../policy/rules.ts";
import type { Caller } from "../runtime/core/caller.ts";
import type { ServerCatalog } from "../runtime/core/catalog.ts";
import type { RequestContext, WorkerContext } from "../runtime/core/context.ts";
import { endpointOf } from "../runtime/core/endpoint.ts";
import { problemEvent } from "../runtime/core/events.ts";
import { HttpError } from "../runtime/core/http-error.ts";
import { jointEndpoint } from "../runtime/core/joint-endpoint.ts";
import { authenticate, claimsIdentity, credentialOf } from "./authenticate.ts";
import { anonymousCaller } from "./callers/address.ts";
import { ownerKeyIn } from "./callers/keys.ts";
import { callerWithToken } from "./oauth/grants.ts";
import { challengeFor, resourceOfToken } from "./oauth/resource.ts";

/** Who someone is at this server. On a public one that its rules do not name, a caller is like any stranger. */
export function callerAt(
  context: WorkerContext,
  { info }: ServerCatalog,
  known?: Caller,
): Caller | undefined {
  if (known && coversServer(known.rules, info.name)) return known;
  return info.public ? anonymousCaller(context) : undefined;
}

export function unauthorised({ env, onEvent }: WorkerContext, challenge = "Bearer"): HttpError {
  if (ownerKeyIn(env) === undefined) {
    const problem = `${OWNER_KEY_SECRET} is not set, or is under ${MIN_OWNER_KEY_LENGTH} characters.`;
    onEvent(problemEvent(`${problem} ${howToSet(OWNER_KEY_SECRET, "secret")}`));
  }
  const message = `A valid key is required. Send it as "Authorization: Bearer <key>" or "X-API-Key: <key>".`;
  return new HttpError(401, message, { headers: { "WWW-Authenticate": challenge } });
}

/** Lets a request in at a server's endpoint. A server that is closed to this caller looks like no server. */
export async function admit(context: WorkerContext, serverName: string): Promise<RequestContext> {
  const server = context.catalog.servers.get(serverName);
  const known = await identify(context, serverName);
  // A bad credential on a public server is still refused: its holder should learn that it has stopped working.
  if (!known && (!server?.info.public || claimsIdentity(context))) throw challenge(context);

  const caller = server && callerAt(context, server, known);
  if (!caller) throw new HttpError(404, "No such server for this key.");
  return { ...context, endpoint: endpointOf(server), caller };
}

/** Lets a request in at `/mcp`. Even with public servers it needs a caller, or no client would offer to sign in. */
export async function admitToAll(context: WorkerContext): Promise<RequestContext> {
  const caller = await identify(context, ALL_SERVERS);
  if (!caller) throw challenge(context);
  return { ...context, endpoint: jointEndpoint(context.catalog, caller), caller };
}

/** An OAuth token opens only the endpoint that it was granted for. */
function identify(context: WorkerContext, serverName: string): Promise<Caller | undefined> {
  const credential = credentialOf(context.request);
  return credential && resourceOfToken(credential)?.server === serverName
    ? callerWithToken(context, credential)
    : authenticate(context);
}

const challenge = (context: WorkerContext): HttpError =>
  unauthorised(context, challengeFor(context, credentialOf(context.request) !== undefined));
