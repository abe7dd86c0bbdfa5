import { once } from "node:events";
import { createServer } from "node:http";
import { text } from "node:stream/consumers";
import Provider from "oidc-provider";

export const CLIENT = { id: "postern-client", secret: "a-client-secret_of+some/length" };

const LOGIN_PAGE = `<!doctype html><title>Provider</title><form method="post">
<label>User <input name="login"></label><button>Log in</button><button name="deny" value="yes">Deny</button></form>`;

/**
 * A real OpenID Connect provider on loopback, whose refresh tokens rotate. `accounts` holds each subject's
 * claims, and may be changed. Its one client takes any of Postern's redirect URIs on loopback.
 */
export async function startProvider(accounts, { accessSeconds = 3600, givesRefresh = true } = {}) {
  const server = createServer();
  await once(server.listen(0, "127.0.0.1"), "listening");
  const url = `http://127.0.0.1:${server.address().port}`;
  const oidc = new Provider(url, {
    clients: [
      {
        client_id: CLIENT.id,
        client_secret: CLIENT.secret,
        redirect_uris: ["http://127.0.0.1/callback"],
        grant_types: ["authorization_code", "refresh_token"],
      },
    ],
    claims: { openid: ["sub"], email: ["email", "email_verified"], profile: ["name"], groups: ["groups"] },
    cookies: { keys: ["for-tests"] },
    features: { devInteractions: { enabled: false } },
    findAccount: (_ctx, sub) =>
      accounts[sub] && { accountId: sub, claims: () => ({ sub, ...accounts[sub] }) },
    issueRefreshToken: () => givesRefresh,
    rotateRefreshToken: true,
    expiresWithSession: () => false,
    pkce: { required: () => true },
    clockTolerance: 0,
    ttl: {
      AccessToken: () => provider.accessSeconds,
      ...Object.fromEntries(
        ["Grant", "IdToken", "Interaction", "RefreshToken", "Session"].map((kind) => [kind, 3600]),
      ),
    },
  });
  oidc.Client.prototype.redirectUriAllowed = (uri) => /^http:\/\/127\.0\.0\.1:\d+\/.*\/callback$/.test(uri);
  oidc.on(
    "grant.success",
    (ctx) => (provider.refreshes += Number(ctx.oidc.params.grant_type === "refresh_token")),
  );

  async function interact(request, response) {
    if (request.method === "GET") return response.setHeader("content-type", "text/html").end(LOGIN_PAGE);
    const form = new URLSearchParams(await text(request));
    if (form.has("deny")) return oidc.interactionFinished(request, response, { error: "access_denied" });
    const accountId = form.get("login");
    const grant = new oidc.Grant({ accountId, clientId: CLIENT.id });
    grant.addOIDCScope((await oidc.interactionDetails(request, response)).params.scope);
    const consent = { grantId: await grant.save() };
    return oidc.interactionFinished(request, response, { login: { accountId }, consent });
  }

  const answer = oidc.callback();
  server.on("request", (request, response) => {
    if (provider.isDown) return response.writeHead(503).end();
    return request.url.startsWith("/interaction/") ? interact(request, response) : answer(request, response);
  });

  const provider = {
    url,
    host: new URL(url).host,
    accessSeconds,
    refreshes: 0,
    isDown: false,
    /** Whose access token this is, while it is good. */
    ownerOf: async (token) => (await oidc.AccessToken.find(token))?.accountId,
    expire: async (token) => (await oidc.AccessToken.find(token)).destroy(),
    /** An entry of `signIn` for this provider. */
    entry: (people, more = {}) => ({
      name: "acme",
      title: "Acme",
      issuer: url,
      clientId: CLIENT.id,
      clientSecret: "{{secrets.CLIENT_SECRET}}",
      people,
      ...more,
    }),
    close() {
      server.closeAllConnections();
      return new Promise((resolve) => server.close(resolve));
    },
  };
  return provider;
}
