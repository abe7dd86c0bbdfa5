import type { HttpLimits } from "../../catalog/request.ts";
import { hostOf } from "../../formats/http/hosts.ts";
import { isObject } from "../../formats/json/objects.ts";
import { type Call, newCallState } from "../core/call.ts";
import { cancelled, misconfigured, ToolError } from "../core/tool-error.ts";
import { MemoryBudget } from "../limits/memory-budget.ts";
import { clientBasicHeader, renewalTime, USABLE_TOKEN } from "../oauth-client/access-token.ts";
import { BoundedMap } from "../platform/bounded-map.ts";
import { obtainedCredentials } from "../redaction/held.ts";
import { USER_AGENT } from "../request/headers.ts";
import { send, type SendOptions, type UpstreamRequest, type UpstreamResponse } from "../upstream/send.ts";
import type { OAuthClient } from "./authorization.ts";

/** OAuth's client credentials grant (RFC 6749, section 4.4). */

interface Grant {
  token: Promise<string>;
  /** While the token is being fetched, this is when to give up on that fetch. */
  renewAt: number;
}

const DEFAULT_LIFETIME_S = 3600;
const MAX_TOKEN_RESPONSE_BYTES = 64 * 1024;

/** By the credentials that obtained them, so that no caller is given another's. Calls at once share one fetch. */
const grants = new BoundedMap<string, Grant>(1000);

/** After a 401 the token is dropped. A read is then sent once more; a write never is. */
export async function sendWithToken(
  call: Call,
  request: UpstreamRequest,
  client: OAuthClient,
  options: SendOptions,
): Promise<UpstreamResponse> {
  const { clientId, clientSecret, tokenUrl, scopes, audience } = client;
  // Two bindings may stand for one origin, and lead to different issuers.
  const key = JSON.stringify([clientId, clientSecret, tokenUrl, scopes, audience, call.server.info.binding]);
  const hosts = [hostOf(request.url), hostOf(tokenUrl)];

  const attempt = async () => {
    const grant = grantFor(key, client, request.limits, call);
    const token = await inTime(grant.token, request.limits, options.signal);
    obtainedCredentials.hold(token, hosts);
    request.headers.set("authorization", `Bearer ${token}`);
    const response = await send(request, options);
    obtainedCredentials.hold(token, hosts); // it may have been forgotten meanwhile
    if (response.status === 401 && grants.get(key) === grant) grants.delete(key);
    return response;
  };
  const response = await attempt();
  return response.status === 401 && call.state.effect === undefined ? attempt() : response;
}

/** The fetch may be another call's, with a longer timeout, or one that the runtime has dropped. */
async function inTime(token: Promise<string>, { timeoutMs }: HttpLimits, signal?: AbortSignal) {
  const { promise: givenUp, reject } = Promise.withResolvers<never>();
  const late = `No token could be obtained. The API's token service timed out after ${timeoutMs} ms. Try again later.`;
  const timer = setTimeout(() => reject(new ToolError("timeout", late)), timeoutMs);
  const cancel = () => reject(cancelled());
  signal?.addEventListener("abort", cancel);
  try {
    return await Promise.race([token, givenUp]);
  } catch (error) {
    // The calls that share a fetch each need an error of their own, to say what became of their write.
    if (!(error instanceof ToolError)) throw error;
    throw Object.assign(new ToolError(error.kind, error.message), { problem: error.problem });
  } finally {
    clearTimeout(timer);
    signal?.removeEventListener("abort", cancel);
  }
}

function grantFor(key: string, client: OAuthClient, limits: HttpLimits, call: Call): Grant {
  const askedAt = Date.now();
  const known = grants.get(key);
  if (known && askedAt < known.renewAt) return known;

  const token = fetchToken(call, client, limits).then(({ accessToken, lifetimeMs }) => {
    grant.renewAt = renewalTime(askedAt, lifetimeMs);
    return accessToken;
  });
  const grant: Grant = { token, renewAt: askedAt + limits.timeoutMs };
  grants.set(key, grant);
  // Other calls may be waiting for it, so the fetch must outlive this one.
  call.waitUntil(token.catch(() => (grant.renewAt = 0)));
  return grant;
}

async function fetchToken(call: Call, client: OAuthClient, limits: HttpLimits) {
  // Every issuer must take Basic credentials (section 2.3.1), yet some take them only in the form.
  let response = await askIssuer(call, client, limits, "header");
  if (response.status === 400 || response.status === 401)
    response = await askIssuer(call, client, limits, "form");
  const { status } = response;
  if (status >= 500 || status === 429)
    throw new ToolError("upstream_error", `The API's token service answered ${status}. Try again later.`);
  if (status >= 300)
    throw misconfigured(`The API's token service refused the client credentials, with status ${status}.`);

  const answer: unknown = await new Response(response.body).json().catch(() => undefined);
  const { access_token: accessToken, expires_in: lifetime } = isObject(answer) ? answer : {};
  if (typeof accessToken !== "string" || !USABLE_TOKEN.test(accessToken)) {
    throw misconfigured("The API's token service gave no usable access token.");
  }
  // Some issuers give it as a string. `Number` would read null and "" as zero.
  const seconds = parseFloat(String(lifetime));
  return { accessToken, lifetimeMs: 1000 * (seconds >= 0 ? seconds : DEFAULT_LIFETIME_S) };
}

async function askIssuer(
  { fetch }: Call,
  client: OAuthClient,
  limits: HttpLimits,
  credentialsIn: "header" | "form",
) {
  const { clientId, clientSecret, scopes, audience } = client;
  const form = new URLSearchParams({
    grant_type: "client_credentials",
    ...(scopes.length > 0 && { scope: scopes.join(" ") }),
    ...(audience && { audience }),
    ...(credentialsIn === "form" && { client_id: clientId, client_secret: clientSecret }),
  });
  const headers = new Map([
    ["user-agent", USER_AGENT],
    ["accept", "application/json"],
    ["content-type", "application/x-www-form-urlencoded"],
  ]);
  if (credentialsIn === "header") headers.set("authorization", clientBasicHeader(clientId, clientSecret));

  const budget = new MemoryBudget();
  const tokenLimits = { ...limits, followRedirects: 0, maxResponseBytes: MAX_TOKEN_RESPONSE_BYTES };
  const request = {
    method: "POST",
    url: client.tokenUrl,
    headers,
    body: form.toString(),
    limits: tokenLimits,
    templates: client.templates,
  };
  try {
    return await send(request, { fetch, state: newCallState(), budget });
  } catch (error) {
    throw error instanceof ToolError
      ? new ToolError(error.kind, `No token could be obtained. ${error.message}`)
      : error;
  } finally {
    budget.release();
  }
}
