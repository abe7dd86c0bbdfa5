import type { Context } from "hono";
import { coversServer } from "../../catalog/rules.ts";
import { howToSet, MIN_OWNER_KEY_LENGTH, OWNER_KEY_SECRET, type Rules } from "../../catalog/settings.ts";
import type { Visit } from "../call/call.ts";
import type { Env } from "../env.ts";
import { Refusal } from "../http/refusal.ts";
import { logForOperator } from "../log.ts";
import { callerWithToken } from "../oauth/grants.ts";
import { challengeFor, resourceOfToken } from "../oauth/resource.ts";
import { settings, type Store, stores } from "../store.ts";
import { clientNetwork } from "./address.ts";
import { authenticate, claimsIdentity, credentialOf } from "./authenticate.ts";
import type { Caller } from "./caller.ts";
import { ownerKeyIn } from "./keys.ts";

const publicRules: Rules = { servers: [], rateLimit: settings.rateLimit };

/** Who someone is at this server. On a public one that its rules do not name, a caller is like any stranger. */
export function callerAt({ info }: Store, known: Caller | undefined, request: Request): Caller | undefined {
  if (known && coversServer(known.rules, info.name)) return known;
  if (!info.public) return undefined;
  return {
    id: `address:${clientNetwork(request)}`,
    name: "anonymous",
    rules: publicRules,
    standing: "guest",
  };
}

export function unauthorised(env: Env, challenge = "Bearer"): Refusal {
  if (ownerKeyIn(env) === undefined) {
    const advice = howToSet(OWNER_KEY_SECRET, "secret");
    logForOperator(
      `${OWNER_KEY_SECRET} is not set, or is under ${MIN_OWNER_KEY_LENGTH} characters. ${advice}`,
    );
  }
  const message = `A valid key is required. Send it as "Authorization: Bearer <key>" or "X-API-Key: <key>".`;
  return new Refusal(401, message, { headers: { "WWW-Authenticate": challenge } });
}

/** The door of every MCP route. It does not tell a server that is closed to this caller from no server. */
export async function enter(c: Context<{ Bindings: Env }>): Promise<Visit> {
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
  if (!caller) throw new Refusal(404, "No such server for this key.");
  return { store, caller, env, request, waitUntil: (work) => executionCtx.waitUntil(work) };
}
