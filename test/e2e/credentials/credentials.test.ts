import { setTimeout as sleep } from "node:timers/promises";
import { afterAll, beforeEach, describe, expect, test } from "vitest";
import { OWNER_KEY, startPostern } from "../../support/postern.ts";
import { openapi } from "../../support/project.ts";
import { startUpstream } from "../../support/upstream.ts";

const SECRET = "s3cr3t+/value=";
const echo = ({ headers, url }) => ({ json: { headers, url } });
const [api, other, issuer] = await Promise.all([startUpstream(echo), startUpstream(echo), startUpstream()]);

const securitySchemes = {
  header: { type: "apiKey", in: "header", name: "X-Key" },
  query: { type: "apiKey", in: "query", name: "key" },
  cookie: { type: "apiKey", in: "cookie", name: "sid" },
  token: { type: "http", scheme: "bearer" },
  login: { type: "http", scheme: "basic" },
  oauth: { type: "oauth2", flows: { clientCredentials: { tokenUrl: `${issuer.url}/token`, scopes: {} } } },
};
const get = (operationId, ...security) => [`/${operationId}`, { get: { operationId, security } }];
const paths = Object.fromEntries([
  ...["header", "query", "cookie", "token", "login"].map((name) => get(name, { [name]: [] })),
  get("both", { header: [], query: [] }),
  get("open"),
  ...["cached", "expiring", "rejected"].map((scope) => get(scope, { oauth: [scope] })),
  ["/write", { post: { operationId: "write", security: [{ oauth: ["write"] }] } }],
]);
const tool = (name, http) => `  - { name: ${name}, http: { ${http} } }`;

const postern = await startPostern(
  {
    "specs/openapi/a.json": openapi(api.url, paths, { components: { securitySchemes } }),
    "specs/a.yaml": `
specVersion: 1
secrets:
  - { name: KEY, hosts: ["${api.host}"] }
  - { name: CLIENT_SECRET, hosts: ["${issuer.host}"] }
api:
  document: ./openapi/a.json
  expose: all
  auth:
    header: &key "{{secrets.KEY}}"
    query: *key
    cookie: *key
    token: *key
    login: { username: me, password: *key }
    oauth: { clientId: app, clientSecret: "{{secrets.CLIENT_SECRET}}" }
`,
    "specs/c.yaml": `
specVersion: 1
api: { document: ./openapi/a.json, baseUrl: "${api.url}/{{request.headers.x-tenant}}/", expose: { operations: open } }
`,
    "specs/b.yaml": `
specVersion: 1
secrets: [UNSET, SHORT, { name: KEY, hosts: ["${api.host}"] }, { name: WIDE, hosts: ["${api.host}", "${other.host}"] }]
allowedHosts: ["${api.host}", "${other.host}"]
tools:
${tool("unset", `url: "${api.url}/{{secrets.UNSET}}"`)}
${tool("short", `url: "${api.url}/{{secrets.SHORT}}"`)}
${tool("unset_variable", 'url: "{{env.NOWHERE}}/x"')}
${tool("variable", 'url: "{{env.API}}/x"')}
${tool("not_allowed", 'url: "{{env.ISSUER}}/x"')}
${tool("not_bound", 'url: "{{env.OTHER}}/x", headers: { X-Key: "{{secrets.KEY}}" }')}
${tool("own_token", `url: "${api.url}", followRedirects: 1, headers: { Authorization: "Bearer {{request.headers.x-token}}" }`)}
${tool("narrow", `url: "${api.url}", followRedirects: 1, headers: { X-Key: "{{secrets.KEY}}" }`)}
${tool("wide", `url: "${api.url}", followRedirects: 1, headers: { X-Key: "{{secrets.WIDE}}" }`)}
`,
  },
  {
    vars: {
      KEY: SECRET,
      WIDE: "wide-secret",
      CLIENT_SECRET: "client secret!",
      SHORT: "abc",
      API: `${api.url}/base/`,
      OTHER: other.url,
      ISSUER: issuer.url,
    },
  },
);
const [a, b] = [await postern.connect("a", { headers: { cookie: "mine=1" } }), await postern.connect("b")];
afterAll(() => Promise.all([postern, api, other, issuer].map((each) => each.close())));
beforeEach(() => {
  for (const server of [api, other, issuer]) server.requests.length = 0;
  api.answer = echo;
});

test.each([
  ["header", { headers: { "x-key": SECRET } }],
  ["query", { url: `/query?key=${encodeURIComponent(SECRET)}` }],
  ["cookie", { headers: { cookie: `sid=${SECRET}` } }],
  ["token", { headers: { authorization: `Bearer ${SECRET}` } }],
  ["login", { headers: { authorization: `Basic ${btoa(`me:${SECRET}`)}` } }],
  ["both", { headers: { "x-key": SECRET }, url: expect.stringContaining("key=") }],
])("the %s scheme is sent, and its echo is redacted", async (name, request) => {
  const { text } = await a.call(name);
  expect(api.requests).toMatchObject([request]);
  expect(text).toContain("[redacted]");
  expect(text).not.toMatch(/s3cr3t|czNjcjN0/);
});

test("an open operation gets no credential, and nothing of the MCP request", async () => {
  await a.call("open");
  expect(Object.keys(api.requests[0].headers).filter((name) => /auth|cookie|key|mcp/.test(name))).toEqual([]);
});

describe("client credentials", () => {
  const issue = (lifetime) => async () => {
    const token = `access-token-${issuer.requests.length}`;
    await sleep(50);
    return { json: { access_token: token, expires_in: lifetime } };
  };
  const tokensSent = () => api.requests.map(({ headers }) => headers.authorization.at(-1));

  test("calls at once share one token, which is redacted", async () => {
    issuer.answer = issue(3600);
    const results = await Promise.all(Array.from({ length: 8 }, () => a.call("cached")));
    expect(issuer.requests).toMatchObject([
      {
        body: "grant_type=client_credentials&scope=cached",
        headers: { authorization: `Basic ${btoa("app:client%20secret%21")}` },
      },
    ]);
    expect(results.map(({ content }) => JSON.parse(content[0].text).headers.authorization)).toEqual(
      Array(8).fill("Bearer [redacted]"),
    );
  });

  test("an expired token is renewed", async () => {
    issuer.answer = issue(0);
    await a.call("expiring");
    await a.call("expiring");
    expect(tokensSent()).toEqual(["1", "2"]);
  });

  test("after a 401 a read is sent again with a new token, and a write is not", async () => {
    issuer.answer = issue(3600);
    api.answer = () => ({ status: api.requests.length % 2 === 1 ? 401 : 200, json: {} });
    expect((await a.call("rejected")).isError).toBe(false);
    expect((await a.call("write")).text).toMatch(/401.*did not happen/s);
    expect((await a.call("write")).isError).toBe(false);
    expect(tokensSent()).toEqual(["1", "2", "3", "4"]);
  });

  test("an issuer's refusal is not passed on", async () => {
    issuer.answer = () => ({ status: 401, json: { error: "bad: client secret!" } });
    const { text } = await a.call("expiring");
    expect(text).toMatch(/refused the client credentials/);
    expect(text).not.toContain("client secret!");
    expect(api.requests).toEqual([]);
  });
});

test.each([
  ["unset", /UNSET is not set/],
  ["short", /too short to redact/],
  ["unset_variable", /NOWHERE is not set/],
  ["not_allowed", /allowedHosts/],
  ["not_bound", /KEY is not bound/],
  ["own_token", /"x-token" header is missing/],
])("%s is refused before any request", async (name, cause) => {
  expect(await b.call(name)).toMatchObject({ isError: true, text: expect.stringMatching(cause) });
  expect([...api.requests, ...other.requests, ...issuer.requests]).toEqual([]);
});

test("the log gives the command that sets a missing secret", async () => {
  await b.call("unset");
  await expect.poll(() => postern.logs.join()).toContain("wrangler secret put UNSET");
});

test("a variable gives the address", async () => {
  await b.call("variable");
  expect(api.requests[0].url).toBe("/base/x");
});

test("a caller's value stays in its segment of the base URL", async () => {
  for (const tenant of ["a/b?c", ".."])
    await (await postern.connect("c", { headers: { "x-tenant": tenant } })).call("open");
  expect(api.requests.map(({ url }) => url)).toEqual(["/a%2Fb%3Fc/open"]);
});

test("a caller's own token is passed on and redacted, but never their key", async () => {
  const bringing = (token) => postern.connect("b", { headers: { "x-token": token } });
  expect((await (await bringing("my-own-token")).call("own_token")).text).toContain("Bearer [redacted]");
  expect((await (await bringing(OWNER_KEY)).call("own_token")).isError).toBe(true);
  expect(api.requests.map(({ headers }) => headers.authorization)).toEqual(["Bearer my-own-token"]);
});

test("a redirect leaves its origin only for a host that every secret is bound to", async () => {
  api.answer = () => ({ status: 302, headers: { location: `${other.url}/next` } });
  const bringing = await postern.connect("b", { headers: { "x-token": "my-own-token" } });
  expect([
    (await b.call("narrow")).isError,
    (await bringing.call("own_token")).isError,
    other.requests,
  ]).toEqual([true, true, []]);
  expect((await b.call("wide")).isError).toBe(false);
  expect(other.requests).toMatchObject([{ url: "/next", headers: { "x-key": "wide-secret" } }]);
});
