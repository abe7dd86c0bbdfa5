import { createHash, randomBytes } from "node:crypto";
import { Client, StreamableHTTPClientTransport } from "@modelcontextprotocol/client";
import { Client as ClientV1 } from "@modelcontextprotocol/sdk/client/index.js";
import { SSEClientTransport } from "@modelcontextprotocol/sdk/client/sse.js";
import { StreamableHTTPClientTransport as StreamableV1 } from "@modelcontextprotocol/sdk/client/streamableHttp.js";

export const REDIRECT_URI = "https://app.example/callback";

/** Takes the steps of an OAuth client, and its user's, without a browser. No redirect is followed. */
export function oauthSteps(origin, send = fetch) {
  const postForm = (url, fields, headers = {}) =>
    send(url, { method: "POST", redirect: "manual", headers, body: new URLSearchParams(fields) });

  const steps = {
    register: (metadata = {}, headers = {}) =>
      send(`${origin}/register`, {
        method: "POST",
        headers: { "content-type": "application/json", ...headers },
        body: JSON.stringify({
          client_name: "Test app",
          redirect_uris: [REDIRECT_URI],
          token_endpoint_auth_method: "none",
          ...metadata,
        }),
      }),

    newClient: async (metadata = {}) => (await (await steps.register(metadata)).json()).client_id,

    /** The sign-in page's URL, and what the code is later exchanged with. A null parameter is left out. */
    begin(clientId, path, parameters = {}) {
      const verifier = randomBytes(32).toString("base64url");
      const query = Object.entries({
        response_type: "code",
        client_id: clientId,
        redirect_uri: REDIRECT_URI,
        state: "state-1",
        code_challenge: createHash("sha256").update(verifier).digest("base64url"),
        code_challenge_method: "S256",
        resource: origin + path,
        ...parameters,
      }).filter(([, value]) => value !== null);
      return { url: `${origin}/authorize?${new URLSearchParams(query)}`, clientId, verifier };
    },

    submit: ({ url }, fields, headers = { origin }) =>
      postForm(url, { decision: "allow", ...fields }, headers),

    async code(attempt, fields) {
      const response = await steps.submit(attempt, fields);
      if (response.status !== 303) throw new Error(`Signing in gave status ${response.status}.`);
      return new URL(response.headers.get("location")).searchParams.get("code");
    },

    token: (fields, headers = {}) => postForm(`${origin}/token`, fields, headers),

    exchange: ({ clientId, verifier }, code, fields = {}) =>
      steps.token({
        grant_type: "authorization_code",
        client_id: clientId,
        redirect_uri: REDIRECT_URI,
        code_verifier: verifier,
        code,
        ...fields,
      }),

    refresh: ({ client_id, refresh_token }, fields = {}) =>
      steps.token({ grant_type: "refresh_token", client_id, refresh_token, ...fields }),

    /** The token endpoint's answer, with `client_id`. */
    async signIn(path, key, clientId = undefined) {
      const attempt = steps.begin(clientId ?? (await steps.newClient()), path);
      const response = await steps.exchange(attempt, await steps.code(attempt, { key }));
      if (!response.ok) throw new Error(`The exchange failed: ${await response.text()}`);
      return { ...(await response.json()), client_id: attempt.clientId };
    },
  };
  return steps;
}

/** An access token for a server's URL, such as `http://127.0.0.1:8787/shop/mcp`, granted with `key`. */
export async function obtainToken(serverUrl, key) {
  const { origin, pathname } = new URL(serverUrl);
  return (await oauthSteps(origin).signIn(pathname, key)).access_token;
}

/** What the official clients keep between the steps. `onRedirect` gets the sign-in page's URL. */
export function memoryAuthProvider(redirectUrl, onRedirect) {
  const kept = {};
  return {
    redirectUrl,
    clientMetadata: {
      client_name: "Test app",
      redirect_uris: [redirectUrl],
      grant_types: ["authorization_code", "refresh_token"],
      token_endpoint_auth_method: "none",
    },
    clientInformation: () => kept.client,
    saveClientInformation: (client) => void (kept.client = client),
    tokens: () => kept.tokens,
    saveTokens: (tokens) => void (kept.tokens = tokens),
    codeVerifier: () => kept.verifier,
    saveCodeVerifier: (verifier) => void (kept.verifier = verifier),
    discoveryState: () => kept.discovery,
    saveDiscoveryState: (state) => void (kept.discovery = state),
    redirectToAuthorization: onRedirect,
  };
}

/** As `connect` in clients.ts, but not yet connected, and with the transport's own options. */
export function officialClient(serverUrl, via, options, urlEnding = "") {
  const identity = { name: "postern-tests", version: "1.0.0" };
  const modern = { versionNegotiation: { mode: { pin: "2026-07-28" } } };
  const client = via === "2026" ? new Client(identity, modern) : new ClientV1(identity);
  const Transport = { 2026: StreamableHTTPClientTransport, 2025: StreamableV1, sse: SSEClientTransport }[via];
  const transport = new Transport(
    new URL(`${serverUrl}/${via === "sse" ? "sse" : "mcp"}${urlEnding}`),
    options,
  );
  return { client, transport };
}
