import { generateKeyPair, UnsecuredJWT } from "jose";
import { afterAll, describe, expect, onTestFinished, test } from "vitest";
import { tokenIn } from "../../support/clients.ts";
import { bearer, certificateOf, keyEntry, keyOf, startIssuer } from "../../support/identities.ts";
import { obtainToken } from "../../support/oauth.ts";
import { callMessage, OWNER_KEY, sha256, startPostern } from "../../support/postern.ts";
import { startUpstream } from "../../support/upstream.ts";

const upstream = await startUpstream(({ headers }) => ({
  body: headers["x-sent"],
  headers: { "content-type": "text/plain" },
}));
const [issuer, rsaIssuer, edIssuer] = await Promise.all(
  ["ES256", "RS256", "EdDSA"].map((alg) => startIssuer(alg)),
);
const sending = (name, template) => ({
  name,
  description: name,
  http: { url: upstream.url, headers: { "x-sent": template } },
});
const specs = {
  "specs/shop.json": {
    specVersion: 1,
    tools: [
      sending("get_name", "{{caller.name}}"),
      sending("get_tenant", "{{caller.vars.tenant}}"),
      sending("forward", "{{request.headers.x-upstream-token}}"),
      { ...sending("erase", "{{caller.vars.tenant}} {{request.headers.x-account}}"), confirm: true },
      sending("forward_proxy", "{{request.headers.x-proxy-jwt}}"),
    ],
  },
};
const entry = (name, fields = {}) => ({ name, ...issuer.fields, servers: "shop", ...fields });
const postern = await startPostern({
  ...specs,
  "postern.yaml": {
    keys: [keyEntry("bot"), keyEntry("old", { expires: "2020-01-01" })],
    issuers: [
      entry("elsewhere", { environments: "production" }),
      entry("admins", { claims: { groups: ["admins", "root"], active: true } }),
      entry("scoped", { claims: { scope: "shop:read" }, tools: "get_name" }),
      entry("sso", { varsFromClaims: { tenant: "https://sso.example/org" } }),
      entry("slow", { audience: ["slow", "slower"], rateLimit: { perMinute: 1 } }),
      entry("staff", {
        header: "X-Proxy-JWT",
        audience: "proxy",
        subject: "email",
        claims: { email: "*@acme.example" },
      }),
      entry("rsa", rsaIssuer.fields),
      entry("ed", edIssuer.fields),
    ],
    certificates: [
      { name: "depot", sha256: sha256("depot").toUpperCase().match(/../g).join(":"), servers: "shop" },
      { name: "retired", sha256: sha256("retired"), servers: "shop", expires: "2020-01-01" },
    ],
  },
});
afterAll(() =>
  Promise.all(
    [postern, upstream, issuer.server, rsaIssuer.server, edIssuer.server].map((each) => each.close()),
  ),
);

/** The tool's text, the protocol's error, or the status that refused the request. */
async function ask(headers, { tool = "get_name", cf, at = postern } = {}) {
  const response = await at.miniflare.dispatchFetch(`${at.url}/shop/mcp`, {
    method: "POST",
    cf,
    headers: {
      "content-type": "application/json",
      accept: "application/json, text/event-stream",
      ...headers,
    },
    body: JSON.stringify(callMessage(tool)),
  });
  const { result, error } = await response.json();
  return response.ok ? (result?.content[0].text ?? error.code) : response.status;
}
const signed = async (...parts) => bearer(await issuer.sign(...parts));
const proxied = async (claims = {}) => ({
  "x-proxy-jwt": await issuer.sign({ aud: "proxy", email: "ada@acme.example", ...claims }),
});

test("a confirmation holds for the tenant and the upstream account that it was given for", async () => {
  const erase = async (tenant, account, input) => {
    const key = await issuer.sign({ "https://sso.example/org": tenant });
    return (await postern.connect("shop", { key, headers: { "x-account": account } })).call("erase", input);
  };
  const confirmed = { confirmation: tokenIn(await erase("acme", "test")) };
  expect((await erase("globex", "test", confirmed)).text).toContain("not given for exactly this call");
  expect((await erase("acme", "live", confirmed)).text).toContain("not given for exactly this call");
  expect((await erase("acme", "test", confirmed)).text).toBe("acme test");
});

describe("a JWT", () => {
  test.each([
    ["a plain subject", {}, "sso:ada"],
    ["one audience of several", { aud: ["other", "postern"] }, "sso:ada"],
    ["every claim of an earlier entry", { groups: ["staff", "root"], active: true }, "admins:ada"],
    ["only some of those claims", { groups: ["root"], active: false }, "sso:ada"],
    ["a scope among others", { scope: "openid shop:read" }, "scoped:ada"],
    ["a group that only holds the word", { groups: "former admins", active: true }, "sso:ada"],
    ["a key's name", { sub: "owner" }, "sso:owner"],
    ["punctuation", { sub: "auth0|a/b" }, "sso:auth0~007ca~002fb"],
    ["a subject that spells that escape", { sub: "auth0~007ca" }, "sso:auth0~007e007ca"],
    ["a line break and half an emoji", { sub: "a\n\ud83d" }, "sso:a~000a~d83d"],
    ["no subject", { sub: undefined }, 401],
    ["an empty subject", { sub: "" }, 401],
    ["an over-long subject", { sub: "a".repeat(256) }, 401],
    ["no expiry", { exp: undefined }, 401],
    ["a start in the future", { nbf: 4e9 }, 401],
    ["another audience", { aud: "other" }, 401],
    ["no audience", { aud: undefined }, 401],
    ["another issuer's name", { iss: rsaIssuer.fields.issuer }, 401],
    ["an unknown issuer", { iss: "https://other.example" }, 401],
    ["the audience of another header", { aud: "proxy", email: "ada@acme.example" }, 401],
  ])("with %s", async (_name, claims, want) => {
    expect(await ask(await signed(claims))).toBe(want);
  });

  test("may be signed with RSA or EdDSA", async () => {
    expect([await ask(bearer(await rsaIssuer.sign())), await ask(bearer(await edIssuer.sign()))]).toEqual([
      "rsa:ada",
      "ed:ada",
    ]);
  });

  test("is refused unsigned, signed with a shared secret or a stranger's key, or garbled", async () => {
    const jwts = [
      new UnsecuredJWT({ iss: issuer.fields.issuer, aud: "postern", sub: "ada", exp: 4e9 }).encode(),
      await issuer.sign({}, { alg: "HS256" }, new Uint8Array(32)),
      await issuer.sign({}, {}, (await generateKeyPair("ES256")).privateKey),
      "eyJub3Q.anNvbg.eA",
    ];
    expect(await Promise.all(jwts.map((jwt) => ask(bearer(jwt))))).toEqual([401, 401, 401, 401]);
  });

  test.each([
    ["its address", {}, "staff:ada@acme.example"],
    ["another domain", { email: "ada@acme.example.org" }, 401],
    ["an unverified address", { email_verified: false }, 401],
  ])("from a proxy, with %s", async (_name, claims, want) => {
    expect(await ask(await proxied(claims))).toBe(want);
  });

  test("is held to its entry's rules", async () => {
    expect(await ask(await signed({ scope: "shop:read" }), { tool: "get_tenant" })).toBe(-32602);
  });

  test.each([
    ["acme", "acme"],
    [42, "42"],
    ...[undefined, ["acme"], 2 ** 60].map((org) => [org, expect.stringContaining(`no variable "tenant"`)]),
  ])("gives a variable the claim %j", async (org, want) => {
    expect(await ask(await signed({ "https://sso.example/org": org }), { tool: "get_tenant" })).toEqual(want);
  });

  test("is limited by its subject", async () => {
    const answers = [];
    for (const sub of ["ada", "ada", "bob"]) answers.push(await ask(await signed({ aud: "slower", sub })));
    expect(answers).toEqual(["slow:ada", expect.stringContaining("Rate limit"), "slow:bob"]);
  });

  test("ends its open event stream when it expires", async () => {
    const headers = await signed({ exp: Math.ceil(Date.now() / 1000) });
    const stream = await fetch(`${postern.url}/shop/sse`, { headers });
    expect(await stream.text()).toContain("event: endpoint");
    expect(await ask(headers)).toBe(401);
  });

  test("does not fetch the key set again, even for unknown keys", async () => {
    await ask(await signed());
    const before = issuer.server.requests.length;
    for (const kid of ["one", "two", "three", "four"]) await ask(await signed({}, { kid }));
    // One, in case the pause between fetches ends just now.
    expect(issuer.server.requests.length - before).toBeLessThanOrEqual(1);
  });

  test("is explained in the log, which quotes none of it", async () => {
    await ask(await signed({ aud: "a-private-audience" }));
    await expect.poll(() => postern.logs.join()).toContain(`sso: its \\"aud\\"`);
    expect(postern.logs.join()).not.toMatch(/eyJ|a-private-audience/);
  });

  test("is refused while its key set cannot be read", async () => {
    const faults = {
      down: { status: 500, body: "" },
      moved: { status: 302, headers: { location: issuer.fields.jwks }, body: "" },
      page: { body: "<html>" },
      other: { json: { issuer: "x" } },
      huge: { json: { keys: [], padding: "x".repeat(300_000) } },
    };
    const names = Object.keys(faults);
    const broken = await startUpstream(({ path }) => faults[path.slice(1)]);
    const issuers = names.map((name) => entry(name, { issuer: name, jwks: `${broken.url}/${name}` }));
    const at = await startPostern({ ...specs, "postern.yaml": { issuers } });
    onTestFinished(() => Promise.all([at.close(), broken.close()]));
    for (const iss of names) {
      const headers = await signed({ iss });
      expect([await ask(headers, { at }), await ask(headers, { at })]).toEqual([503, 503]);
    }
    expect(broken.requests).toHaveLength(names.length);
  });
});

test.each([
  ["verified", certificateOf("depot"), "depot"],
  ["not verified", certificateOf("depot", { certVerified: "FAILED:self signed certificate" }), 401],
  ["revoked", certificateOf("depot", { certRevoked: "1" }), 401],
  ["past its entry's end", certificateOf("retired"), 401],
  ["absent", { tlsClientAuth: { certPresented: "0", certVerified: "NONE" } }, 401],
])("a certificate that is %s", async (_name, cf, want) => {
  expect(await ask({ "cf-client-cert-sha256": sha256("depot") }, { cf })).toBe(want);
});

test.each([
  ["a key comes first", bearer(keyOf("bot")), "bot"],
  ["an empty X-API-Key is no key", { "x-api-key": "", ...bearer(keyOf("bot")) }, "bot"],
  ["the proxy's own bearer token is passed over", bearer("opaque-token"), "staff:ada@acme.example"],
  ["an expired key does not give way", bearer(keyOf("old")), 401],
  ["a removed key does not give way", bearer(keyOf("removed")), 401],
  ["an expired JWT does not give way", await signed({ exp: 1 }), 401],
])("behind a proxy and with a certificate, %s", async (_name, headers, want) => {
  expect(await ask({ ...(await proxied()), ...headers }, { cf: certificateOf("depot") })).toBe(want);
});

describe("a forwarded header", async () => {
  const jwt = await issuer.sign();
  const proxy = await proxied();
  const token = await obtainToken(`${postern.url}/shop/mcp`, OWNER_KEY);

  test.each([
    ["the owner key", bearer(OWNER_KEY), OWNER_KEY],
    ["the second of two keys", { "x-api-key": keyOf("bot"), ...bearer(OWNER_KEY) }, OWNER_KEY],
    ["another key", bearer(OWNER_KEY), keyOf("bot")],
    ["an OAuth token", bearer(OWNER_KEY), token],
    ["the bearer JWT", bearer(jwt), jwt],
    ["the proxy's JWT", proxy, proxy["x-proxy-jwt"]],
    ["the proxy's own header", proxy, "", "forward_proxy"],
  ])("never holds %s", async (_name, headers, value, tool = "forward") => {
    const before = upstream.requests.length;
    expect(await ask({ ...headers, "x-upstream-token": `Bearer ${value}` }, { tool })).toContain(
      "must not hold",
    );
    expect(upstream.requests).toHaveLength(before);
  });

  test("may hold the API's own JWT", async () => {
    const theirs = await issuer.sign({ aud: "the-api" });
    await ask({ ...bearer(jwt), "x-upstream-token": theirs }, { tool: "forward" });
    expect(upstream.requests.at(-1).headers["x-sent"]).toBe(theirs);
  });
});

test("the owner key may hold spaces and end in a line break, and cannot be revoked", async () => {
  const key = "a long phrase that the operator chose";
  const at = await startPostern({ ...specs, "postern.yaml": {} }, { vars: { POSTERN_KEY: `${key}\n` } });
  onTestFinished(() => at.close());
  const revoking = await fetch(`${at.url}/admin/keys/${sha256(key)}/revoke`, {
    method: "POST",
    headers: bearer(key),
  });
  expect([revoking.status, await ask(bearer(key), { at })]).toEqual([400, "owner"]);
});
