import * as oauth from "oauth4webapi";
import { clientBasicHeader, renewalTime, USABLE_TOKEN } from "./access-token.ts";
import type { CodeClient } from "./client.ts";
import { ProviderError } from "./error.ts";
import { sendingBy } from "./transport.ts";

export type Claims = Record<string, unknown>;

export interface Tokens {
  /** Of the server that gave them. The refresh token goes to no other. */
  issuer: string;
  access: string;
  refresh?: string;
  /** Shortly before the access token expires, if the server said when. */
  renewAt?: number;
}

interface Issued {
  tokens: Tokens;
  /** Of the ID token, if one came. */
  claims?: Claims;
}

/** RFC 6749's word for a dead grant, then GitHub's and Slack's. */
const ENDED = ["invalid_grant", "bad_refresh_token", "invalid_refresh_token"];

/** Many APIs bend RFC 6749: an error under status 200, a null, a token type of their own. */
const optionsFor = ({ transport, isOpenId }: CodeClient) =>
  sendingBy(transport, ({ status, json }) => ({
    status: status === 200 && typeof json.error === "string" && !json.access_token ? 400 : status,
    json: {
      error: json.error,
      access_token: json.access_token,
      token_type: "bearer",
      expires_in: json.expires_in || undefined,
      refresh_token: json.refresh_token || undefined,
      id_token: (isOpenId && json.id_token) || undefined,
    },
  }));

/** Some servers take the secret only in the form, and some only in the header. */
function authenticationsOf({ server, clientId, clientSecret }: CodeClient): oauth.ClientAuth[] {
  if (!clientSecret) return [oauth.None()];
  // The library's Basic also encodes `-` and `_`, which servers such as Gitea do not decode.
  const basic: oauth.ClientAuth = (_server, _client, _body, headers) =>
    headers.set("authorization", clientBasicHeader(clientId, clientSecret));
  const takesForm = server.token_endpoint_auth_methods_supported?.includes("client_secret_post") ?? true;
  return takesForm ? [oauth.ClientSecretPost(clientSecret), basic] : [basic];
}

async function obtain(
  client: CodeClient,
  ask: (authentication: oauth.ClientAuth) => Promise<oauth.TokenEndpointResponse>,
): Promise<Issued> {
  const { issuer } = client.server;
  for (const authentication of authenticationsOf(client)) {
    const askedAt = Date.now();
    try {
      const answer = await ask(authentication);
      const { access_token: access, refresh_token: refresh, expires_in: seconds } = answer;
      if (!USABLE_TOKEN.test(access)) throw new Error("the access token is too short, too long or not ASCII");
      const renewAt = seconds && renewalTime(askedAt, seconds * 1000);
      return {
        tokens: { issuer, access, refresh, renewAt },
        claims: oauth.getValidatedIdTokenClaims(answer),
      };
    } catch (error) {
      if (error instanceof ProviderError) throw error;
      const code = error instanceof oauth.ResponseBodyError ? error.error : undefined;
      const { status } = (
        (error as Error).cause instanceof Response ? (error as Error).cause : error
      ) as Response;
      if (code && ENDED.includes(code)) throw new ProviderError("ended", `${issuer} answered ${code}.`);
      if (code === "invalid_client" || status === 401) continue;
      if (!code || code === "temporarily_unavailable" || code === "server_error")
        throw new ProviderError(
          "unavailable",
          `${issuer} gave no tokens: ${code ?? (error as Error).message}.`,
        );
      throw new ProviderError(
        "refused",
        `${issuer} answered ${/^\w{1,40}$/.test(code) ? code : "an error"}.`,
      );
    }
  }
  throw new ProviderError("unavailable", `${issuer} refused the client's id or secret.`);
}

/** What only the browser that began a round trip can bring back. */
export interface RoundTripProof {
  redirectUri: string;
  state: string;
  verifier: string;
  nonce: string;
}

export async function authorizationUrl(client: CodeClient, proof: RoundTripProof): Promise<string> {
  const url = new URL(client.server.authorization_endpoint ?? "");
  const parameters = {
    ...client.parameters,
    response_type: "code",
    client_id: client.clientId,
    redirect_uri: proof.redirectUri,
    state: proof.state,
    code_challenge: await oauth.calculatePKCECodeChallenge(proof.verifier),
    code_challenge_method: "S256",
    ...(client.scopes.length > 0 && { scope: client.scopes.join(" ") }),
    ...(client.isOpenId && { nonce: proof.nonce }),
  };
  for (const [name, value] of Object.entries(parameters)) url.searchParams.set(name, value);
  return url.href;
}

export function redeemCode(client: CodeClient, callback: URL, proof: RoundTripProof): Promise<Issued> {
  const { server, isOpenId } = client;
  const us = { client_id: client.clientId };
  const answer = new URLSearchParams(callback.search);
  // With no issuer to compare, a redirect URI for each server is what keeps them apart (RFC 9700, 4.4.2.2).
  if (!isOpenId) answer.delete("iss");
  return obtain(client, async (authentication) => {
    const response = await oauth.authorizationCodeGrantRequest(
      server,
      us,
      authentication,
      oauth.validateAuthResponse(server, us, answer, proof.state),
      proof.redirectUri,
      proof.verifier,
      optionsFor(client),
    );
    const expected = isOpenId ? { expectedNonce: proof.nonce, requireIdToken: true } : {};
    return oauth.processAuthorizationCodeResponse(server, us, response, expected);
  });
}

export async function refreshTokens(client: CodeClient, { issuer, refresh }: Tokens): Promise<Issued> {
  const { server } = client;
  if (!refresh || issuer !== server.issuer) throw new ProviderError("ended", "There is no refresh token.");
  const us = { client_id: client.clientId };
  const { tokens, claims } = await obtain(client, async (authentication) => {
    const response = await oauth.refreshTokenGrantRequest(
      server,
      us,
      authentication,
      refresh,
      optionsFor(client),
    );
    return oauth.processRefreshTokenResponse(server, us, response);
  });
  return { tokens: { ...tokens, refresh: tokens.refresh ?? refresh }, claims };
}
