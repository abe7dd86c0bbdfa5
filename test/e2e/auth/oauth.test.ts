import { exportJWK, generateKeyPair, SignJWT } from "jose";
import { afterAll, describe, expect, onTestFinished, test } from "vitest";
import { bearer, keyEntry, keyOf } from "../../support/identities.ts";
import { oauthSteps, obtainToken, REDIRECT_URI } from "../../support/oauth.ts";
import { callMessage, OWNER_KEY, sha256, startPostern } from "../../support/postern.ts";
import { writeProject } from "../../support/project.ts";
import { startUpstream } from "../../support/upstream.ts";

const upstream = await startUpstream();
const tool = (name, method) => ({
  name,
  description: name,
  http: { method, url: `${upstream.url}/{{caller.name}}` },
});
const spec = {
  specVersion: 1,
  description: "Hidden words",
  tools: [tool("read", "GET"), tool("write", "POST")],
};
const project = (settings = {}) => ({
  "specs/shop.json": spec,
  "specs/bank.json": spec,
  "postern.yaml": {
    keys: [
      keyEntry("reader", { readOnly: true }),
      keyEntry("leaver"),
      keyEntry("slow", { rateLimit: { perMinute: 2 } }),
      keyEntry("old", { expires: "2020-01-01" }),
      keyEntry("finance", { approver: true }),
    ],
    ...settings,
  },
});

const postern = await startPostern(project());
afterAll(() => Promise.all([postern.close(), upstream.close()]));
const steps = oauthSteps(postern.url);
const clientId = await steps.newClient();

async function startAnother(settings, options) {
  const another = await startPostern(project(settings), options);
  onTestFinished(() => another.close());
  return another;
}

const statusAt = async (server, token, at = postern) =>
  (await at.post(server, callMessage("read"), bearer(token))).status;
const errorOf = async (response) => [response.status, (await response.json()).error];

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

describe("the sign-in page", () => {
  const pageAt = async (path, client = clientId) => {
    const response = await fetch(steps.begin(client, path).url);
    return { response, html: (await response.text()).replace(/nonce="[^"]+"/g, "") };
  };

  test("shows the client, its redirect host and the server, and cannot be framed", async () => {
    const { response, html } = await pageAt("/shop/mcp");
    for (const text of ["Test app", "app.example", "<strong>shop</strong>"]) expect(html).toContain(text);
    expect(response.headers.get("content-security-policy")).toContain("frame-ancestors 'none'");
    expect(Object.fromEntries(response.headers)).toMatchObject({
      "x-frame-options": "DENY",
      "cache-control": "no-store",
    });
  });

  test("is the same for a server that does not exist", async () => {
    expect((await pageAt("/absent/mcp")).html.replace("absent", "shop")).toBe(
      (await pageAt("/shop/mcp")).html,
    );
  });

  test("keeps a client's name as text", async () => {
    const { html } = await pageAt("/shop/mcp", await steps.newClient({ client_name: "<b>A</b>\u202e" }));
    expect(html).toContain("&lt;b&gt;A&lt;/b&gt;\\u202e");
  });

  test.each([
    ["an unknown client", { client_id: "nobody" }, "Invalid client_id"],
    ["an over-long client id", { client_id: "x".repeat(600) }, "too long"],
    ["another redirect", { redirect_uri: "https://other.example/" }, "Invalid redirect URI"],
    ["no PKCE", { code_challenge: null, code_challenge_method: null }, "PKCE"],
    ["plain PKCE", { code_challenge_method: "plain" }, "S256"],
    ["the implicit flow", { response_type: "token" }, "response_type"],
    ["another site's resource", { resource: "https://other.example/shop/mcp" }, "/&lt;server&gt;/mcp"],
    ["a resource that is no server's", { resource: `${postern.url}/admin/status` }, "/&lt;server&gt;/mcp"],
  ])("refuses %s, and redirects nowhere", async (_name, parameters, want) => {
    const attempt = steps.begin(clientId, "/shop/mcp", parameters);
    for (const response of [
      await fetch(attempt.url, { redirect: "manual" }),
      await steps.submit(attempt, { key: OWNER_KEY }),
    ]) {
      expect(response.status).toBe(400);
      expect(await response.text()).toContain(want);
    }
  });

  test("asks PKCE of a client with a secret too", async () => {
    const confidential = await steps.newClient({ token_endpoint_auth_method: "client_secret_post" });
    const { url } = steps.begin(confidential, "/shop/mcp", {
      code_challenge: null,
      code_challenge_method: null,
    });
    expect((await fetch(url)).status).toBe(400);
  });

  test.each([
    ["a wrong key", "/shop/mcp", keyOf("nobody"), "not valid"],
    ["an expired key", "/shop/mcp", keyOf("old"), "not valid"],
    ["an approver's key", "/shop/mcp", keyOf("finance"), "only approves"],
    ["a key for another server", "/bank/mcp", keyOf("reader"), "opens no server of this name"],
    ["a server that does not exist", "/absent/mcp", OWNER_KEY, "opens no server of this name"],
  ])("grants nothing for %s", async (_name, path, key, want) => {
    const response = await steps.submit(steps.begin(clientId, path), { key });
    const html = await response.text();
    expect(response.status).toBe(403);
    expect(html).toContain(want);
    expect(html).not.toContain(key);
  });

  test.each([{ origin: "https://other.example" }, { origin: "null" }, { "sec-fetch-site": "same-site" }])(
    "refuses a form posted with %o",
    async (headers) => {
      expect(
        (await steps.submit(steps.begin(clientId, "/shop/mcp"), { key: OWNER_KEY }, headers)).status,
      ).toBe(403);
    },
  );

  test("tells the client of a cancel", async () => {
    const response = await steps.submit(steps.begin(clientId, "/shop/mcp"), {
      decision: "deny",
      key: OWNER_KEY,
    });
    const { searchParams } = new URL(response.headers.get("location"));
    expect(Object.fromEntries(searchParams)).toEqual({
      error: "access_denied",
      state: "state-1",
      iss: postern.url,
    });
  });

  test("asks for the server where an older client names none", async () => {
    const attempt = steps.begin(clientId, "", { resource: null });
    expect(await (await fetch(attempt.url)).text()).toContain(`name="server"`);
    const response = await steps.exchange(
      attempt,
      await steps.code(attempt, { key: OWNER_KEY, server: "bank" }),
    );
    const { access_token } = await response.json();
    expect([await statusAt("bank", access_token), await statusAt("shop", access_token)]).toEqual([200, 401]);
  });

  test("returns to a desktop app's own scheme", async () => {
    const redirect_uri = "editor://publisher.app/callback";
    const attempt = steps.begin(await steps.newClient({ redirect_uris: [redirect_uri] }), "/shop/mcp", {
      redirect_uri,
    });
    expect(await (await fetch(attempt.url)).text()).toContain(`<strong>${redirect_uri}</strong>`);
    expect((await steps.submit(attempt, { key: OWNER_KEY })).headers.get("location")).toContain(
      `${redirect_uri}?code=`,
    );
  });
});

describe("a grant", () => {
  test("is its key: same name, same rules", async () => {
    const client = await postern.connect("shop", {
      key: await obtainToken(`${postern.url}/shop/mcp`, ` ${keyOf("reader")}\n`),
    });
    expect((await client.list()).map(({ name }) => name)).toEqual(["read"]);
    await client.call("read");
    expect(upstream.requests.at(-1).path).toBe("/reader");
  });

  test("shares its key's limits", async () => {
    const { access_token } = await steps.signIn("/shop/mcp", keyOf("slow"), clientId);
    const results = [];
    for (const key of [keyOf("slow"), access_token, access_token])
      results.push((await (await postern.connect("shop", { key })).call("read")).isError);
    expect(results).toEqual([false, false, true]);
  });

  test("opens one server, also when its token is rewritten or refreshed for another", async () => {
    const tokens = await steps.signIn("/shop/mcp?unknown=1", OWNER_KEY, clientId);
    expect(await statusAt("shop", tokens.access_token)).toBe(200);
    expect(await statusAt("bank", tokens.access_token)).toBe(401);
    expect(await statusAt("bank", tokens.access_token.replace("shop", "bank"))).toBe(401);
    expect(await statusAt("shop", tokens.refresh_token)).toBe(401);
    expect(await errorOf(await steps.refresh(tokens, { resource: `${postern.url}/bank/mcp` }))).toEqual([
      400,
      "invalid_target",
    ]);
  });

  test("is refreshed, and signs nobody else out", async () => {
    const first = await steps.signIn("/shop/mcp", OWNER_KEY, clientId);
    await steps.signIn("/shop/mcp", OWNER_KEY, clientId);
    expect(await statusAt("shop", (await (await steps.refresh(first)).json()).access_token)).toBe(200);
  });

  test("needs the verifier, and ends when its code is used twice", async () => {
    const attempt = steps.begin(clientId, "/shop/mcp");
    const code = await steps.code(attempt, { key: OWNER_KEY });
    expect(await errorOf(await steps.exchange(attempt, code, { code_verifier: "x".repeat(43) }))).toEqual([
      400,
      "invalid_grant",
    ]);
    const { access_token } = await (await steps.exchange(attempt, code)).json();
    expect(await statusAt("shop", access_token)).toBe(200);
    expect(await errorOf(await steps.exchange(attempt, code))).toEqual([400, "invalid_grant"]);
    expect(await statusAt("shop", access_token)).toBe(401);
  });

  test("ends when its client revokes it", async () => {
    const { access_token, refresh_token } = await steps.signIn("/shop/mcp", OWNER_KEY, clientId);
    expect(await statusAt("shop", access_token)).toBe(200);
    await steps.token({ client_id: clientId, token: refresh_token });
    expect(await statusAt("shop", access_token)).toBe(401);
  });

  test("ends when its key is revoked", async () => {
    const tokens = await steps.signIn("/shop/mcp", keyOf("leaver"), clientId);
    expect(await statusAt("shop", tokens.access_token)).toBe(200);
    await fetch(`${postern.url}/admin/keys/${sha256(keyOf("leaver"))}/revoke`, {
      method: "POST",
      headers: bearer(OWNER_KEY),
    });
    expect(await statusAt("shop", tokens.access_token)).toBe(401);
    expect(await errorOf(await steps.refresh(tokens))).toEqual([400, "invalid_grant"]);
  });

  test("outlives a deploy, but not a new owner key or OAuth being switched off", async () => {
    const state = writeProject({});
    onTestFinished(state.remove);
    const origin = "https://one.example";
    const deployed = async (settings, vars, work) => {
      const each = await startPostern(project(settings), {
        stateDir: state.dir,
        vars: { POSTERN_LOCAL: "", ...vars },
      });
      return work(each.miniflare.dispatchFetch).finally(each.close);
    };
    const tokens = await deployed({}, {}, async (send) => [
      await oauthSteps(origin, send).signIn("/shop/mcp", OWNER_KEY),
      await oauthSteps(origin, send).signIn("/shop/mcp", keyOf("reader")),
    ]);
    const areAdmitted = (send) =>
      Promise.all(
        tokens.map(
          async ({ access_token }) =>
            (await send(`${origin}/shop/mcp`, { headers: bearer(access_token) })).status !== 401,
        ),
      );
    expect(await deployed({}, { POSTERN_KEY: `${OWNER_KEY}-new` }, areAdmitted)).toEqual([false, true]);
    expect(await deployed({ oauth: false }, {}, areAdmitted)).toEqual([false, false]);
  });

  test("leaves no key, hash or token in KV or the log", async () => {
    const { access_token, refresh_token } = await steps.signIn("/shop/mcp", OWNER_KEY, clientId);
    const kv = await postern.miniflare.getKVNamespace("OAUTH_KV");
    const rows = await Promise.all(
      (await kv.list()).keys.map(async ({ name }) => name + (await kv.get(name))),
    );
    expect(rows.join()).toContain(clientId);
    for (const secret of [OWNER_KEY, sha256(OWNER_KEY), access_token, refresh_token])
      expect([...rows, ...postern.logs].join()).not.toContain(secret);
  });

  test.each([
    ["no code", { code: "" }, 400, "invalid_request"],
    ["a made-up code", { code: "a:b:c" }, 400, "invalid_grant"],
    ["an over-long code", { code: `${"é".repeat(300)}:b:c` }, 400, "invalid_request"],
    ["a huge body", { code: "x", padding: "x".repeat(40_000) }, 413, "invalid_request"],
    ["another grant type", { grant_type: "client_credentials" }, 400, "unsupported_grant_type"],
  ])("is not given for %s", async (_name, fields, ...want) => {
    expect(
      await errorOf(await steps.token({ grant_type: "authorization_code", client_id: clientId, ...fields })),
    ).toEqual(want);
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
