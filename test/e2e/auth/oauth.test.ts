import { exportJWK, generateKeyPair, SignJWT } from "jose";
import { describe, expect, test } from "vitest";
import { bearer, keyOf } from "../../support/identities.ts";
import { oauthSteps, REDIRECT_URI } from "../../support/oauth.ts";
import { OWNER_KEY } from "../../support/postern.ts";
import { clientId, errorOf, postern, startAnother, statusAt, steps } from "./oauth-fixture.ts";

describe("discovery", () => {
  test.each(["/shop/mcp", "/shop/sse", "/shop/mcp/", "/shop/sse/", "/absent/mcp"])(
    "leads from the 401 of %s to its own URL",
    async (path) => {
      const refused = await fetch(`${postern.url}${path}?unknown=1`);
      const [, metadataUrl] = /^Bearer resource_metadata="([^"]+)"$/.exec(
        refused.headers.get("www-authenticate"),
      );
      expect(refused.status).toBe(401);
      expect(await (await fetch(metadataUrl)).json()).toEqual({
        resource: postern.url + path,
        authorization_servers: [postern.url],
        bearer_methods_supported: ["header"],
      });
    },
  );

  test("offers what hosted clients need, and names no server", async () => {
    const metadata = await (await fetch(`${postern.url}/.well-known/oauth-authorization-server`)).json();
    expect(metadata).toMatchObject({
      issuer: postern.url,
      registration_endpoint: `${postern.url}/register`,
      code_challenge_methods_supported: ["S256"],
      client_id_metadata_document_supported: true,
      token_endpoint_auth_methods_supported: expect.arrayContaining(["none"]),
    });
    expect(JSON.stringify(metadata)).not.toMatch(/shop|\/mcp/);
  });

  test.each([
    ["GET", "/.well-known/oauth-protected-resource/shop/mcp"],
    ["GET", "/.well-known/oauth-authorization-server"],
    ["POST", "/register"],
    ["POST", "/token"],
  ])("any page may %s %s", async (method, path) => {
    const origin = "https://inspector.example";
    const preflight = await fetch(postern.url + path, {
      method: "OPTIONS",
      headers: {
        origin,
        "access-control-request-method": method,
        "access-control-request-headers": "mcp-protocol-version",
      },
    });
    expect(preflight.headers.get("access-control-allow-headers")).toBe("mcp-protocol-version");
    for (const response of [preflight, await fetch(postern.url + path, { method, headers: { origin } })])
      expect(["*", origin]).toContain(response.headers.get("access-control-allow-origin"));
  });

  test("follows the hostname, and a token stays with its own", async () => {
    const { miniflare } = await startAnother({}, { vars: { POSTERN_LOCAL: "" } });
    const send = miniflare.dispatchFetch;
    const { access_token } = await oauthSteps("https://one.example", send).signIn("/shop/mcp", OWNER_KEY);
    const get = (origin) => send(`${origin}/shop/mcp`, { headers: bearer(access_token) });
    expect((await get("https://one.example")).status).toBe(405);
    expect((await get("https://two.example")).headers.get("www-authenticate")).toBe(
      `Bearer resource_metadata="https://two.example/.well-known/oauth-protected-resource/shop/mcp", error="invalid_token"`,
    );
    expect((await get("http://one.example")).status).toBe(403);
  });
});

test("a client with a metadata document signs in unregistered, and writes nothing without a key", async () => {
  const id = "https://app.example/client.json";
  const { publicKey, privateKey } = await generateKeyPair("ES256");
  const document = {
    client_id: id,
    client_name: "Documented app",
    redirect_uris: [REDIRECT_URI],
    token_endpoint_auth_methods_supported: ["none", "private_key_jwt"],
    jwks: { keys: [await exportJWK(publicKey)] },
  };
  const outbound = ({ url }) => (url === id ? Response.json(document) : new Response(null, { status: 404 }));
  const { url, miniflare } = await startAnother({}, { outbound });
  const own = oauthSteps(url);
  const assertion = async () => ({
    client_assertion_type: "urn:ietf:params:oauth:client-assertion-type:jwt-bearer",
    client_assertion: await new SignJWT({ iss: id, sub: id, aud: url, jti: crypto.randomUUID() })
      .setProtectedHeader({ alg: "ES256" })
      .setExpirationTime("1m")
      .sign(privateKey),
  });

  const attempt = own.begin(id, "/shop/mcp");
  expect(await (await fetch(attempt.url)).text()).toContain("Published by app.example");
  expect((await fetch(own.begin(`${id}.gone`, "/shop/mcp").url)).status).toBe(400);
  expect(await errorOf(await own.exchange(attempt, "a:b:c", await assertion()))).toEqual([
    400,
    "invalid_grant",
  ]);
  expect((await (await miniflare.getKVNamespace("OAUTH_KV")).list()).keys).toEqual([]);

  expect(
    (await own.exchange(attempt, await own.code(attempt, { key: OWNER_KEY }), await assertion())).status,
  ).toBe(200);
  expect(await own.signIn("/shop/mcp", OWNER_KEY, id)).toHaveProperty("refresh_token");
});

test("registration is limited for each address and over all, and a bad one spends nothing", async () => {
  const { url, miniflare } = await startAnother({ oauth: { registrationsPerDay: 5 } });
  const register = (address, metadata = {}) =>
    oauthSteps(url).register(metadata, { "cf-connecting-ip": address });
  const admitted = async (address) =>
    (await Promise.all(Array.from({ length: 6 }, () => register(address)))).filter(({ ok }) => ok).length;

  expect(await errorOf(await register("192.0.2.1", { redirect_uris: ["javascript:alert(1)"] }))).toEqual([
    400,
    "invalid_client_metadata",
  ]);
  expect([await admitted("192.0.2.1"), await admitted("192.0.2.2"), await admitted("192.0.2.3")]).toEqual([
    2, 2, 1,
  ]);
  const refused = await register("192.0.2.4");
  expect(await errorOf(refused)).toEqual([429, "too_many_requests"]);
  expect(Number(refused.headers.get("retry-after"))).toBeGreaterThan(3600);
  expect((await (await miniflare.getKVNamespace("OAUTH_KV")).list()).keys).toHaveLength(5);
});

test("without KV, OAuth refuses and plain keys, right or wrong, do not notice", async () => {
  const { access_token } = await steps.signIn("/shop/mcp", OWNER_KEY, clientId);
  const broken = await startAnother({}, { extra: { kvNamespaces: [] } });
  const statuses = [OWNER_KEY, keyOf("reader"), keyOf("nobody"), "a:b:c", access_token].map((key) =>
    statusAt("shop", key, broken),
  );
  expect(await Promise.all(statuses)).toEqual([200, 200, 401, 401, 503]);
  const own = oauthSteps(broken.url);
  expect(await errorOf(await own.register())).toEqual([503, "temporarily_unavailable"]);
  expect((await fetch(own.begin(clientId, "/shop/mcp").url)).status).toBe(503);
});

test("switched off, OAuth is neither offered nor served", async () => {
  const off = await startAnother({ oauth: "off" });
  const own = oauthSteps(off.url);
  const responses = await Promise.all([
    fetch(`${off.url}/.well-known/oauth-protected-resource/shop/mcp`),
    fetch(`${off.url}/.well-known/oauth-authorization-server`),
    fetch(own.begin(clientId, "/shop/mcp").url),
    own.register(),
    own.token({}),
  ]);
  expect(responses.map(({ status }) => status)).toEqual([404, 404, 404, 404, 404]);
  expect((await off.post("shop", {}, {})).headers.get("www-authenticate")).toBe("Bearer");
  expect(await statusAt("shop", keyOf("reader"), off)).toBe(200);
});
