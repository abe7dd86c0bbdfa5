import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { exportJWK, generateKeyPair, SignJWT } from "jose";
import { afterAll, describe, expect, onTestFinished, test } from "vitest";
import { bearer } from "../../support/identities.ts";
import { oauthSteps, REDIRECT_URI } from "../../support/oauth.ts";
import { OWNER_KEY, startPostern } from "../../support/postern.ts";
import { writeProject } from "../../support/project.ts";

const files = {
  "specs/shop.json": { specVersion: 1, tools: [{ name: "read", http: { url: "https://api.example/" } }] },
};
const documents = new Map();
const outbound = ({ url }) => {
  const document = documents.get(url);
  return typeof document === "number" ? new Response(null, { status: document }) : Response.json(document);
};
const state = writeProject({});
const postern = await startPostern(files, { outbound, stateDir: state.dir });
afterAll(() => postern.close().then(state.remove));
const steps = oauthSteps(postern.url);
const clientId = await steps.newClient();

const PING = { jsonrpc: "2.0", id: 1, method: "ping" };
const statusWith = async ({ access_token }, at = postern) =>
  (await at.post("shop", PING, bearer(access_token))).status;
const read = async (asking) => {
  const response = await asking;
  return { status: response.status, client_id: clientId, ...(await response.json()) };
};
const atOnce = (count, ask) => Promise.all(Array.from({ length: count }, () => read(ask())));
const grantKeyOf = (token) => `grant:${token.slice(0, token.lastIndexOf(":"))}`;

describe("a client with Basic credentials", async () => {
  const client = await (await steps.register({ token_endpoint_auth_method: "client_secret_basic" })).json();
  const { client_id: id, client_secret: secret } = client;
  const escaped = Buffer.from(id).toString("hex").replace(/../g, "%$&");

  test.each([
    ["may repeat its id in the body", `${id}:${secret}`, id, 200],
    ["may escape its id", `${escaped}:${secret}`, id, 200],
    ["may not name another client in the body", `${id}:${secret}`, clientId, 400],
    ["still needs its secret", `${id}:wrong`, id, 401],
  ])("%s", async (_name, credentials, client_id, status) => {
    const attempt = steps.begin(id, "/shop/mcp");
    const code = await steps.code(attempt, { key: OWNER_KEY });
    const response = await steps.token(
      { grant_type: "authorization_code", client_id, code, code_verifier: attempt.verifier },
      { authorization: `Basic ${btoa(credentials)}` },
    );
    expect(response.status).toBe(status);
  });
});

test.each(["/shop/mcp/", "/shop/sse/", "/shop/mcp/?a=1"])(
  "the resource %s is granted and refreshed",
  async (path) => {
    const resource = postern.url + path;
    const attempt = steps.begin(clientId, path);
    const tokens = await read(
      steps.exchange(attempt, await steps.code(attempt, { key: OWNER_KEY }), { resource }),
    );
    expect(await statusWith(await read(steps.refresh(tokens, { resource })))).toBe(200);
  },
);

describe.each(["local KV", "KV that is slow and stale"])("with %s", async (kind) => {
  const built = postern.build.files;
  const wrapper = readFileSync(new URL("oauth-slow-kv.js", import.meta.url), "utf8");
  const slowFiles = new Map(built).set("built.js", built.get("index.js")).set("index.js", wrapper);
  const worker = await startPostern(files, { files: kind === "local KV" ? built : slowFiles });
  afterAll(() => worker.close());
  const own = oauthSteps(worker.url);
  const client_id = await own.newClient();
  const refresh = (tokens) => own.refresh({ ...tokens, client_id });

  test("a code sent three times at once gives one set of tokens, which work", async () => {
    const attempt = own.begin(client_id, "/shop/mcp");
    const code = await own.code(attempt, { key: OWNER_KEY });
    const answers = await atOnce(3, () => own.exchange(attempt, code));
    expect(answers.map(({ error }) => error).sort()).toEqual(["invalid_grant", "invalid_grant", undefined]);
    const tokens = answers.find(({ status }) => status === 200);
    expect([await statusWith(tokens, worker), (await refresh(tokens)).status]).toEqual([200, 200]);
  });

  test("a code sent again later ends its grant", async () => {
    const attempt = own.begin(client_id, "/shop/mcp");
    const code = await own.code(attempt, { key: OWNER_KEY });
    const tokens = await read(own.exchange(attempt, code));
    expect([tokens.status, (await own.exchange(attempt, code)).status]).toEqual([200, 400]);
    expect((await refresh(tokens)).status).toBe(400);
  });

  test("twenty refreshes at once get one answer, which works", async () => {
    const first = await own.signIn("/shop/mcp", OWNER_KEY, client_id);
    const answers = await atOnce(20, () => refresh(first));
    expect(answers).toEqual(Array(20).fill(answers[0]));
    expect([await statusWith(answers[0], worker), (await refresh(answers[0])).status]).toEqual([200, 200]);
    expect((await refresh(first)).status).toBe(400);
  });

  test("a refresh does not bring back a grant that is being revoked", async () => {
    const tokens = await own.signIn("/shop/mcp", OWNER_KEY, client_id);
    const [refreshed] = await Promise.all([
      read(refresh(tokens)),
      own.token({ client_id, token: tokens.refresh_token }),
    ]);
    expect((await read(refresh({ ...tokens, ...refreshed }))).error).toBe("invalid_grant");
  });
});

test("a refresh's answer outlasts an eviction, is for its own client and token, and is not stored readable", async () => {
  const first = await steps.signIn("/shop/mcp", OWNER_KEY, clientId);
  const second = await read(steps.refresh(first));
  await postern.evict("Limiter", grantKeyOf(first.refresh_token));
  expect(await read(steps.refresh(first))).toEqual(second);
  for (const change of [{ client_id: await steps.newClient() }, { refresh_token: first.access_token }])
    expect((await read(steps.refresh({ ...first, ...change }))).error).toBe("invalid_grant");

  const stored = readdirSync(state.dir, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile())
    .map(({ parentPath, name }) => readFileSync(join(parentPath, name), "latin1"))
    .join();
  expect(stored).toContain("oauth:answer");
  for (const token of [first.refresh_token, second.refresh_token, second.access_token])
    expect(stored.includes(token.slice(-32))).toBe(false);
});

test("a grant that only KV knows is refreshed", async () => {
  const tokens = await steps.signIn("/shop/mcp", OWNER_KEY, clientId);
  const fresh = await startPostern(files);
  onTestFinished(() => fresh.close());
  const [from, to] = await Promise.all(
    [postern, fresh].map(({ miniflare }) => miniflare.getKVNamespace("OAUTH_KV")),
  );
  for (const key of [`client:${clientId}`, grantKeyOf(tokens.refresh_token)])
    await to.put(key, await from.get(key));
  expect((await oauthSteps(postern.url, fresh.miniflare.dispatchFetch).refresh(tokens)).status).toBe(200);
});

test("a refusal's reason is logged", async () => {
  await steps.refresh({ client_id: "nobody", refresh_token: "a:b:c" });
  await fetch(steps.begin("nobody", "/shop/mcp").url);
  for (const reason of ["invalid_client (client_not_found)", "invalid_request (Invalid client_id)"])
    await expect.poll(() => postern.logs.join()).toContain(reason);
});

describe("a client whose metadata document fails", () => {
  function publish(fields = {}) {
    const id = `https://app.example/${crypto.randomUUID()}.json`;
    const document = { client_id: id, client_name: "App", redirect_uris: [REDIRECT_URI], ...fields };
    documents.set(id, { token_endpoint_auth_method: "none", ...document });
    return id;
  }
  const pageStatus = async (id, parameters = {}) =>
    (await fetch(steps.begin(id, "/shop/mcp", parameters).url)).status;

  test.each([403, 404, 503])(
    "with %i still refreshes and signs in, and the reason is logged",
    async (status) => {
      const id = publish();
      const tokens = await steps.signIn("/shop/mcp", OWNER_KEY, id);
      documents.set(id, status);
      expect(await statusWith(await read(steps.refresh(tokens)))).toBe(200);
      expect(await statusWith(await steps.signIn("/shop/mcp", OWNER_KEY, id))).toBe(200);
      expect(await pageStatus(id, { redirect_uri: "https://other.example/" })).toBe(400);
      await expect
        .poll(() => postern.logs.find((line) => line.includes(`${id} could not be used`)))
        .toContain(`HTTP ${status}`);
    },
  );

  test("still has to sign with its key", async () => {
    const { publicKey, privateKey } = await generateKeyPair("ES256");
    const id = publish({
      token_endpoint_auth_method: "private_key_jwt",
      jwks: { keys: [await exportJWK(publicKey)] },
    });
    const attempt = steps.begin(id, "/shop/mcp");
    const code = await steps.code(attempt, { key: OWNER_KEY });
    documents.set(id, 403);
    const assertion = {
      client_assertion_type: "urn:ietf:params:oauth:client-assertion-type:jwt-bearer",
      client_assertion: await new SignJWT({ iss: id, sub: id, aud: postern.url, jti: "one" })
        .setProtectedHeader({ alg: "ES256" })
        .setExpirationTime("1m")
        .sign(privateKey),
    };
    expect((await steps.exchange(attempt, code)).status).toBe(401);
    expect((await steps.exchange(attempt, code, assertion)).status).toBe(200);
  });

  test("with no copy keeps its grant, and gets a copy at its next refresh", async () => {
    const id = publish();
    const document = documents.get(id);
    const tokens = await steps.signIn("/shop/mcp", OWNER_KEY, id);
    await (await postern.miniflare.getKVNamespace("OAUTH_KV")).delete(`client-document:${id}`);
    const statuses = [];
    for (const answer of [403, document, 403]) {
      documents.set(id, answer);
      const refreshed = await read(steps.refresh(tokens));
      tokens.refresh_token = refreshed.refresh_token ?? tokens.refresh_token;
      statuses.push(refreshed.status);
    }
    expect(statuses).toEqual([503, 200, 200]);
  });

  test("is held to the last document that was read", async () => {
    const id = publish();
    const tokens = await steps.signIn("/shop/mcp", OWNER_KEY, id);
    documents.set(id, { ...documents.get(id), redirect_uris: ["https://app.example/new"] });
    await steps.refresh(tokens);
    documents.set(id, 403);
    expect([await pageStatus(id), await pageStatus(id, { redirect_uri: "https://app.example/new" })]).toEqual(
      [400, 200],
    );
  });

  test("with 410 is withdrawn", async () => {
    const id = publish();
    const tokens = await steps.signIn("/shop/mcp", OWNER_KEY, id);
    documents.set(id, 410);
    expect((await read(steps.refresh(tokens))).error).toBe("invalid_client");
    documents.set(id, 404);
    expect(await pageStatus(id)).toBe(400);
  });
});
