import type { Context } from "hono";
import type { Env } from "../env.ts";
import { readBounded } from "../http/read-bounded.ts";
import { Refusal } from "../http/refusal.ts";
import { forgetGrant, grantIdOf } from "./grants.ts";
import { askProvider, fitsInKv, providerFor } from "./provider.ts";
import { admitRegistration } from "./registrations.ts";
import { NO_RESOURCE, resourceOfToken } from "./resource.ts";

type Endpoint = (c: Context<{ Bindings: Env }>) => Promise<Response>;
type Provider = ReturnType<typeof providerFor>;

const MAX_BODY_BYTES = 32_768;

const ERROR_CODES: Record<number, string> = { 429: "too_many_requests", 503: "temporarily_unavailable" };

/** RFC 6749, 5.2. */
const oauthError = (error: string, description: string, status = 400, headers = {}): Response =>
  Response.json(
    { error, error_description: description },
    { status, headers: { "Cache-Control": "no-store", ...headers } },
  );

function endpoint(answer: Endpoint): Endpoint {
  return (c) =>
    askProvider(() => answer(c)).catch(({ status, message, headers }: Refusal) =>
      oauthError(ERROR_CODES[status] ?? "invalid_request", message, status, headers),
    );
}

async function readBody(request: Request): Promise<Uint8Array> {
  const body = await readBounded(request, MAX_BODY_BYTES);
  if (!body) throw new Refusal(413, `The request is over ${MAX_BODY_BYTES} bytes.`);
  return body;
}

function handOver(provider: Provider, c: Parameters<Endpoint>[0], body?: Uint8Array): Promise<Response> {
  return provider.fetch(
    new Request(c.req.raw, { method: c.req.method, body }),
    c.env,
    c.executionCtx as ExecutionContext,
  );
}

export const metadata = endpoint(async (c) => {
  const response = await handOver(providerFor(new URL(c.req.url).origin, NO_RESOURCE), c);
  return Response.json({ ...(await response.json<object>()), protected_resources: undefined });
});

export const register = endpoint(async (c) => {
  let refusal: Refusal | undefined;
  const provider = providerFor(new URL(c.req.url).origin, NO_RESOURCE, {
    // Called once the metadata is known to be good, so a bad request spends nothing. It hides what is thrown.
    clientRegistrationCallback: async () => {
      refusal = await admitRegistration(c.req.raw, c.env);
      return refusal && {};
    },
  });
  const response = await handOver(provider, c, await readBody(c.req.raw));
  if (refusal) throw refusal;
  return response;
});

/** Exchanges codes, refreshes and revokes. */
export const token = endpoint(async (c) => {
  const body = await readBody(c.req.raw);
  const form = new URLSearchParams(new TextDecoder().decode(body));
  const grantType = form.get("grant_type");
  const presented =
    form.get(grantType ? (grantType === "refresh_token" ? grantType : "code") : "token") ?? "";
  if (![presented, form.get("client_id"), c.req.raw.headers.get("authorization")].every(fitsInKv))
    throw new Refusal(400, "The client_id, code or token is too long.");

  const resource = resourceOfToken(presented);
  // The provider writes each client assertion's id to KV before it looks for the grant. Strangers have none.
  if (
    form.has("client_assertion") &&
    !(resource && (await c.env.OAUTH_KV.get(`grant:${grantIdOf(presented)}`)))
  )
    return grantType ? oauthError("invalid_grant", "Grant not found") : new Response();

  const response = await handOver(providerFor(new URL(c.req.url).origin, resource ?? NO_RESOURCE), c, body);
  if (resource) forgetGrant(grantIdOf(presented));
  return response;
});
