import { afterAll, expect, test } from "vitest";
import { tokenIn } from "../../support/clients.ts";
import { bearer, certificateOf, keyEntry, keyOf, startIssuer } from "../../support/identities.ts";
import { obtainToken, oauthSteps, officialClient } from "../../support/oauth.ts";
import { OWNER_KEY, sha256, startPostern } from "../../support/postern.ts";
import { startUpstream } from "../../support/upstream.ts";

const upstream = await startUpstream(({ query }) => ({
  body: query.get("as"),
  headers: { "content-type": "text/plain" },
}));
const issuer = await startIssuer();
const whoami = {
  name: "whoami",
  description: "Says who calls.",
  http: { url: upstream.url, query: { as: "{{caller.name}}" } },
};
const pay = {
  name: "pay",
  description: "Pays.",
  http: { method: "POST", url: upstream.url },
  confirm: { by: "person" },
};
const postern = await startPostern({
  "specs/shop.json": { specVersion: 1, tools: [whoami, pay] },
  "specs/bank.json": { specVersion: 1, tools: [whoami] },
  "specs/open.json": { specVersion: 1, access: "public", tools: [whoami] },
  "postern.yaml": {
    keys: [
      keyEntry("bot"),
      keyEntry("old", { expires: "2020-01-01" }),
      keyEntry("live", { environments: "production" }),
      keyEntry("gone"),
      keyEntry("finance", { approver: true }),
    ],
    issuers: [
      { name: "sso", ...issuer.fields, servers: "shop" },
      { name: "access", ...issuer.fields, header: "Cf-Access-Jwt-Assertion", servers: "shop" },
    ],
    certificates: [
      { name: "depot", sha256: sha256("depot"), servers: "shop" },
      { name: "retired", sha256: sha256("retired"), servers: "shop", expires: "2020-01-01" },
    ],
  },
});
afterAll(() => Promise.all([postern.close(), upstream.close(), issuer.server.close()]));

const tokenOf = (key) => obtainToken(`${postern.url}/shop/mcp`, key);
const orphan = await tokenOf(keyOf("gone"));
await fetch(`${postern.url}/admin/keys/${sha256(keyOf("gone"))}/revoke`, {
  method: "POST",
  headers: bearer(OWNER_KEY),
});

const steps = oauthSteps(postern.url);
const clientId = await steps.newClient();
const proposer = await postern.connect("shop");

/** The name that the upstream is told, or the status that refused the client. */
const mcp = (server, via) => async (send) => {
  let status;
  const fetch = async (url, init) => {
    const response = await send(url, init);
    if (!response.ok) status ??= response.status;
    return response;
  };
  const { client, transport } = officialClient(`${postern.url}/${server}`, via, { fetch });
  const isConnected = await client.connect(transport).then(
    () => true,
    () => false,
  );
  const answer = isConnected
    ? await client.callTool({ name: "whoami", arguments: {} }).then(
        ({ content }) => content[0].text,
        () => "no tool",
      )
    : status;
  await client.close();
  return answer;
};
const statusOf = (method, path) => async (send) => (await send(postern.url + path, { method })).status;
const form = (fields) => ({ method: "POST", redirect: "manual", body: new URLSearchParams(fields) });

/** Each column's routes must all answer alike. */
const COLUMNS = [
  ...["shop", "bank", "absent", "open"].map((server) =>
    ["2026", "2025", "sse"].map((via) => mcp(server, via)),
  ),
  [
    statusOf("GET", "/admin/status"),
    statusOf("GET", "/console/view?view=keys"),
    statusOf("POST", `/admin/keys/${sha256("unused")}/revoke`),
  ],
  [statusOf("GET", "/console/view")],
  [
    async (send, key) =>
      (await send(steps.begin(clientId, "/shop/mcp").url, form({ key, decision: "allow" }))).status,
  ],
  [
    async (send, key) => {
      const token = tokenIn(await proposer.call("pay"));
      return (await send(`${postern.url}/approve/${token}`, form({ key, decision: "approve" }))).status;
    },
  ],
  ["/health", "/", "/console/script.js", "/.well-known/oauth-authorization-server"].map((path) =>
    statusOf("GET", path),
  ),
];

const ANON = "anonymous";
const SHUT_OUT = [401, 401, 401, 401, 401, 401, 403, 403, 200];
const UNKNOWN = [401, 401, 401, ANON, 401, 401, 403, 403, 200];
const jwt = await issuer.sign();
const withKey = (key, headers = bearer(key)) => ({ key, headers });

// oxfmt-ignore
test.each([
  //                                                                         shop          bank     absent open   admin console sign-in approve free
  ["the owner",                withKey(OWNER_KEY),                          ["owner",      "owner", 404, "owner", 200,  200,    303,    403,    200]],
  ["a key",                    withKey(keyOf("bot")),                       ["bot",        404,     404, ANON,    403,  200,    303,    403,    200]],
  ["a key in X-API-Key",       withKey(keyOf("bot"), { "x-api-key": keyOf("bot") }), ["bot", 404,   404, ANON,    403,  200,    303,    403,    200]],
  ["an approver",              withKey(keyOf("finance")),                   ["no tool",    404,     404, ANON,    403,  200,    403,    200,    200]],
  ["the owner's OAuth token",  withKey(await tokenOf(OWNER_KEY)),           ["owner",      401,     401, 401,     401,  401,    403,    403,    200]],
  ["a key's OAuth token",      withKey(await tokenOf(keyOf("bot"))),        ["bot",        401,     401, 401,     401,  401,    403,    403,    200]],
  ["a bearer JWT",             withKey(jwt),                                ["sso:ada",    404,     404, ANON,    403,  200,    403,    403,    200]],
  ["a proxy's JWT",            withKey(jwt, { "cf-access-jwt-assertion": jwt }), ["access:ada", 404, 404, ANON,   403,  200,    403,    403,    200]],
  ["a certificate",            { cf: certificateOf("depot") },              ["depot",      404,     404, ANON,    403,  200,    403,    403,    200]],
  ["nobody",                   {},                                          UNKNOWN],
  ["an unlisted certificate",  { cf: certificateOf("stranger") },           UNKNOWN],
  ["a wrong key",              withKey(keyOf("nobody")),                    SHUT_OUT],
  ["a key's hash",             withKey(sha256(keyOf("bot"))),               SHUT_OUT],
  ["an expired key",           withKey(keyOf("old")),                       SHUT_OUT],
  ["another environment's key", withKey(keyOf("live")),                     SHUT_OUT],
  ["a revoked key",            withKey(keyOf("gone")),                      SHUT_OUT],
  ["a revoked key's token",    withKey(orphan),                             SHUT_OUT],
  ["an expired JWT",           withKey(await issuer.sign({ exp: 1 })),      SHUT_OUT],
  ["a proxy's expired JWT",    { headers: { "cf-access-jwt-assertion": await issuer.sign({ exp: 1 }) } }, SHUT_OUT],
  ["an expired certificate",   { cf: certificateOf("retired") },            SHUT_OUT],
])("%s, at every route", async (_name, { key = "", headers, cf }, want) => {
  const send = (url, init) =>
    postern.miniflare.dispatchFetch(String(url), { ...init, cf, headers: { ...Object.fromEntries(new Headers(init.headers)), ...headers } });
  const got = await Promise.all(COLUMNS.map((routes) => Promise.all(routes.map((route) => route(send, key)))));
  expect(got).toEqual(COLUMNS.map((routes, column) => routes.map(() => want[column])));
});
