import type { Context } from "hono";
import { coversServer } from "../policy/rules.ts";
import { howToSet, MIN_OWNER_KEY_LENGTH, OWNER_KEY_SECRET, type Rules } from "../catalog/settings.ts";
import type { RequestContext } from "../runtime/core/call.ts";
import type { Env } from "../runtime/platform/env.ts";
import { HttpError } from "../runtime/core/http-error.ts";
import { logForOperator } from "../runtime/core/events.ts";
import { callerWithToken } from "./oauth/grants.ts";
import { challengeFor, resourceOfToken } from "./oauth/resource.ts";
import { settings, type ServerCatalog, stores } from "../runtime/core/catalog.ts";
import { clientNetwork } from "./callers/address.ts";
import { authenticate, claimsIdentity, credentialOf } from "./authenticate.ts";
import type { Caller } from "../runtime/core/caller.ts";
import { ownerKeyIn } from "./callers/keys.ts";

const publicRules: Rules = { servers: [], rateLimit: settings.rateLimit };

/** Who someone is at this server. On a public one that its rules do not name, a caller is like any stranger. */
export function callerAt(
  { info }: ServerCatalog,
  known: Caller | undefined,
  request: Request,
): Caller | undefined {
  if (known && coversServer(known.rules, info.name)) return known;
  if (!info.public) return undefined;
  return {
    id: `address:${clientNetwork(request)}`,
    name: "anonymous",
    rules: publicRules,
    standing: "guest",
  };
}

export function unauthorised(env: Env, challenge = "Bearer"): HttpError {
  if (ownerKeyIn(env) === undefined) {
    const advice = howToSet(OWNER_KEY_SECRET, "secret");
    logForOperator(
      `${OWNER_KEY_SECRET} is not set, or is under ${MIN_OWNER_KEY_LENGTH} characters. ${advice}`,
    );
  }
  const message = `A valid key is required. Send it as "Authorization: Bearer <key>" or "X-API-Key: <key>".`;
  return new HttpError(401, message, { headers: { "WWW-Authenticate": challenge } });
}

/** The door of every MCP route. It does not tell a server that is closed to this caller from no server. */
export async function enter(c: Context<{ Bindings: Env }>): Promise<RequestContext> {
  const { env, executionCtx } = c;
  const request = c.req.raw;
  const server = c.req.param("server") ?? "";
  const store = stores.get(server);
  const credential = credentialOf(request);
  const known =
    credential && resourceOfToken(credential)?.server === server
      ? await callerWithToken(credential, request, env)
      : await authenticate(request, env);
  // A bad credential on a public server is still refused: its holder should learn that it has stopped working.
  if (!known && (!store?.info.public || claimsIdentity(request)))
    throw unauthorised(env, challengeFor(request, credential !== undefined));

  const caller = store && callerAt(store, known, request);
  if (!caller) throw new HttpError(404, "No such server for this key.");
  return { store, caller, env, request, waitUntil: (work) => executionCtx.waitUntil(work) };
}
