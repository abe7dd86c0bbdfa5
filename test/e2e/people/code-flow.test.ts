import { setTimeout as sleep } from "node:timers/promises";
import { afterAll, afterEach, describe, expect, test } from "vitest";
import { keyEntry, keyOf } from "../../support/identities.ts";
import { bearerOf, notesFiles, signInAs, startApiOf, VARS } from "../../support/people.ts";
import { startPostern } from "../../support/postern.ts";
import { CLIENT, startProvider } from "../../support/provider.ts";
import { linkIn, newVisitor } from "../../support/visitor.ts";

const ENTRY = `
import { createPostern } from "postern";
import catalog from "./catalog.js";
const postern = createPostern({ catalog, basePath: "/agents" });
export const { Confirmation, Limiter, SseRunner, SseSession } = postern;
export default postern;`;

const accounts = new Proxy({}, { get: (gone, name) => (name in gone ? undefined : {}) });
const provider = await startProvider(accounts);
const api = await startApiOf(provider);
afterAll(() => Promise.all([api.close(), provider.close()]));
afterEach(() => Object.assign(provider, { accessSeconds: 3600, isDown: false }));

const CASES = ["first", "many", "rejected", "outage", "gone"];
const keys = [...CASES, "other"].map((name) => keyEntry(name, { servers: ["notes"] }));
const signIn = [provider.entry([{ anyone: true, servers: ["notes"] }])];
const start = (auth) =>
  startPostern(
    { ...notesFiles(api, provider, auth), "postern.yaml": { rateLimit: "off", keys, signIn } },
    { vars: VARS, entry: ENTRY },
  );
const ownClient = await start({ clientId: CLIENT.id, clientSecret: "{{secrets.CLIENT_SECRET}}" });
const bySignIn = await start({ signIn: "acme" });
afterAll(() => Promise.all([ownClient.close(), bySignIn.close()]));

async function atProvider(postern, name) {
  const client = await postern.connect("agents/notes", { key: keyOf(name) });
  const visitor = await newVisitor().go(linkIn(await client.call("whoami")));
  await visitor.press("Continue", { key: keyOf(name) });
  await visitor.press("Connect");
  return { client, visitor };
}

async function connectedByKey(postern, name, login) {
  const { client, visitor } = await atProvider(postern, name);
  await visitor.press("Log in", { login });
  return client;
}

async function signedIn(postern, login) {
  const { visitor, tokens } = await signInAs(`${postern.url}/agents`, "notes", login);
  return {
    visitor,
    connect: async () => postern.connect("agents/notes", { key: (await tokens()).access_token }),
  };
}

describe.each([
  ["a key's holder connects by the link", (name) => connectedByKey(ownClient, name, `k-${name}`), "k-"],
  ["one sign-in does both", async (name) => (await signedIn(bySignIn, `p-${name}`)).connect(), "p-"],
])("%s", (_, connected, prefix) => {
  test("calls are made as that account, and its token is not shown", async () => {
    const { text } = await (await connected("first")).call("whoami");
    expect(text).toContain(`{"user":"${prefix}first","sent":"[redacted]"}`);
  });

  async function withExpiredToken(name) {
    provider.accessSeconds = 1;
    const client = await connected(name);
    provider.accessSeconds = 3600;
    await sleep(1000);
    return client;
  }

  test("twenty calls at once on an expired token make one refresh", async () => {
    const client = await withExpiredToken("many");
    const before = provider.refreshes;
    const results = await Promise.all(Array.from({ length: 20 }, () => client.call("whoami")));
    expect(results.filter(({ isError }) => isError)).toEqual([]);
    expect(provider.refreshes - before).toBe(1);
  });

  test("after a 401 the token is renewed, and a write is not sent again", async () => {
    const client = await connected("rejected");
    await client.call("whoami");
    await provider.expire(bearerOf(api.requests.at(-1)));
    const before = api.requests.length;
    expect((await client.call("add_note")).text).toMatch(/has been renewed[^]*did not happen/);
    expect(api.requests).toHaveLength(before + 1);
    expect((await client.call("add_note")).isError).toBe(false);
  });

  test("an outage keeps the grant", async () => {
    const client = await withExpiredToken("outage");
    provider.isDown = true;
    expect((await client.call("whoami")).text).toContain("still connected");
    provider.isDown = false;
    expect((await client.call("whoami")).isError).toBe(false);
  });

  test("a dead grant gives the link again", async () => {
    const client = await withExpiredToken("gone");
    accounts[`${prefix}gone`] = "gone";
    expect(linkIn(await client.call("whoami"))).toContain("/agents/connect/notes/");
  });
});

test("a read that meets a 401 is sent again with a new token", async () => {
  const client = await connectedByKey(bySignIn, "first", "by-key");
  await client.call("whoami");
  await provider.expire(bearerOf(api.requests.at(-1)));
  expect((await client.call("whoami")).text).toContain(`"user":"by-key"`);
});

test("someone who is sent another's trip to the API attaches their account to nobody", async () => {
  const client = await ownClient.connect("agents/notes", { key: keyOf("other") });
  const sender = await newVisitor().go(linkIn(await client.call("whoami")));
  await sender.press("Continue", { key: keyOf("other") });
  sender.stopsAt = (url) => url.startsWith(provider.url);
  const victim = await newVisitor().go((await sender.press("Connect")).url);
  expect((await victim.press("Log in", { login: "victim" })).text).toContain("begun in another browser");
  expect(linkIn(await client.call("whoami"))).toBeDefined();
});

test("connecting is offered during sign-in, and may be skipped", async () => {
  const { visitor, connect } = await signedIn(ownClient, "later");
  await visitor.press("Skip for now");
  const client = await connect();
  await visitor.go(linkIn(await client.call("whoami")));
  await visitor.press("Connect");
  expect((await client.call("whoami")).text).toContain(`"user":"later"`);
});

test("a person removes what their sign-in connected, and connects it again", async () => {
  const { visitor, connect } = await signedIn(bySignIn, "fickle");
  const client = await connect();
  await visitor.go(`${bySignIn.url}/agents/connect`);
  await visitor.press("Remove");

  const phone = await newVisitor().go(linkIn(await client.call("whoami")));
  await phone.press("Sign in with Acme");
  expect((await phone.press("Log in", { login: "someone-else" })).text).toContain("made for someone else");
  await visitor.press("Connect");
  await visitor.press("Log in", { login: "fickle" });
  expect((await client.call("whoami")).text).toContain(`"user":"fickle"`);
});

test("over https, no other host or script can set or read a trip's cookie", async () => {
  const response = await bySignIn.miniflare.dispatchFetch("https://localhost/agents/sign-in", {
    method: "POST",
    body: "provider=acme",
    redirect: "manual",
  });
  expect(response.headers.get("set-cookie")).toMatch(
    /^__Host-postern\.agents-trip-\w+=[^;]+; Max-Age=900; Path=\/; HttpOnly; Secure; SameSite=Lax$/,
  );
});
