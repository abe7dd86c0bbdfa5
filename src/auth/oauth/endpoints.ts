import type { Context } from "hono";
import { auth } from "hono/utils/basic-auth";
import { getPathNoStrict, tryDecodeURIComponent } from "hono/utils/url";
import { readBounded } from "../../formats/http/read-bounded.ts";
import type { RouterEnv } from "../../runtime/core/context.ts";
import { HttpError } from "../../runtime/core/http-error.ts";
import { answeringErrors, oauthError } from "./errors.ts";
import { forgetGrant, grantIdOf, grantKeyOf, tokenIn } from "./grants.ts";
import { executionContextOf, fitsInKv, providerFor } from "./provider.ts";
import { admitRegistration } from "./registrations.ts";
import { NO_RESOURCE, resourceOfToken, trimResourceSlash } from "./resource.ts";

type Endpoint = (c: Context<RouterEnv>) => Promise<Response>;
type Provider = ReturnType<typeof providerFor>;

const MAX_BODY_BYTES = 32_768;
/** Room for a slow metadata document, which the provider gives 10 s, and for KV's retries. */
const QUEUE_TIMEOUT_MS = 30_000;

const endpoint =
  (answer: Endpoint): Endpoint =>
  (c) =>
    answeringErrors(c.env.context, () => answer(c));

async function readBody(request: Request): Promise<Uint8Array> {
  const body = await readBounded(request, MAX_BODY_BYTES);
  if (!body) throw new HttpError(413, `The request is over ${MAX_BODY_BYTES} bytes.`);
  return body;
}

/** The request with this body, without a slash at the end of its path. */
function requestOf({ req }: Parameters<Endpoint>[0], body?: BodyInit): Request {
  const headers = new Headers(req.raw.headers);
  headers.delete("content-length");
  return new Request(new URL(getPathNoStrict(req.raw), req.url), { method: req.method, headers, body });
}

function handOver(provider: Provider, c: Parameters<Endpoint>[0], body?: BodyInit): Promise<Response> {
  return provider.fetch(requestOf(c, body), c.env.context.env, executionContextOf(c.env.context));
}

export const metadata = endpoint(async (c) => {
  const response = await handOver(providerFor(c.env.context, NO_RESOURCE), c);
  return Response.json({ ...(await response.json<object>()), protected_resources: undefined });
});

export const register = endpoint(async (c) => {
  let refusal: HttpError | undefined;
  const provider = providerFor(c.env.context, NO_RESOURCE, {
    // Called once the metadata is known to be good, so a bad request spends nothing. The provider would
    // swallow an error thrown here, so the refusal is thrown afterwards.
    clientRegistrationCallback: async () => {
      refusal = await admitRegistration(c.env.context);
      return refusal && {};
    },
  });
  const response = await handOver(provider, c, await readBody(c.req.raw));
  if (refusal) throw refusal;
  return response;
});

/** Exchanges codes, refreshes and revokes. */
export const token = endpoint(async (c) => {
  const { env } = c.env.context;
  const form = new URLSearchParams(new TextDecoder().decode(await readBody(c.req.raw)));
  const presented = tokenIn(form);
  if (![presented, form.get("client_id"), c.req.raw.headers.get("authorization")].every(fitsInKv))
    throw new HttpError(400, "The client_id, code or token is too long.");
  dropRepeatedClientId(form, c.req.raw);
  trimResourceSlash(form);

  const grantKey = resourceOfToken(presented) && grantKeyOf(presented);
  // The provider writes each client assertion's id to KV before it looks for the grant. Strangers have none.
  if (form.has("client_assertion") && !(grantKey && (await env.OAUTH_KV.get(grantKey))))
    return form.get("grant_type") ? oauthError("invalid_grant", "Grant not found") : new Response();
  // The request names no grant, so there is no queue to join, and the provider only words the error.
  if (!grantKey) return handOver(providerFor(c.env.context, NO_RESOURCE), c, form);

  const response = await env.LIMITER.getByName(grantKey).fetch(requestOf(c, form), {
    signal: AbortSignal.timeout(QUEUE_TIMEOUT_MS),
  });
  forgetGrant(grantIdOf(presented));
  return new Response(response.body, response);
});

/** RFC 6749, 3.2.1 lets a client name itself in the body. The provider takes that for a second authentication. */
function dropRepeatedClientId(form: URLSearchParams, request: Request): void {
  const basic = auth(request);
  if (basic) form.delete("client_id", tryDecodeURIComponent(basic.username));
}
