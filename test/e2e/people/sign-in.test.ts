import { setTimeout as sleep } from "node:timers/promises";
import { afterAll, expect, test } from "vitest";
import { connect } from "../../support/clients.ts";
import { oauthSteps, REDIRECT_URI } from "../../support/oauth.ts";
import { askAdmin, signInAs, startDeployment, VARS } from "../../support/people.ts";
import { callMessage } from "../../support/postern.ts";
import { startProvider } from "../../support/provider.ts";
import { startUpstream } from "../../support/upstream.ts";
import { newVisitor } from "../../support/visitor.ts";

const staff = (name, groups = ["dev"]) => ({ email: `${name}@acme.example`, email_verified: true, groups });
const accounts = {
  ...Object.fromEntries(["ada", "bob", "cy", "di", "ed"].map((name) => [name, staff(name)])),
  reader: staff("reader", []),
  unverified: { email: "ada@acme.example", email_verified: false },
  unsaid: { email: "ada@acme.example" },
  twin: staff("ada"),
};
const provider = await startProvider(accounts);
const api = await startUpstream(({ headers }) => ({ json: headers["x-user"] }));

const http = { url: api.url, headers: { "x-user": "{{caller.name}}" } };
const tools = [
  { name: "read", http },
  { name: "write", http: { ...http, method: "POST" } },
];
const PEOPLE = [
  { claims: { groups: "dev" }, servers: ["a"] },
  { claims: { email: "*@acme.example" }, servers: ["a"], readOnly: true },
];
const settings = (people, more = {}, at = provider) => ({
  "postern.yaml": { signIn: [at.entry(people, more)] },
});
const postern = await startDeployment(
  {
    "specs/a.json": { specVersion: 1, tools },
    "specs/b.json": { specVersion: 1, tools },
    ...settings(PEOPLE),
  },
  { vars: VARS },
);
afterAll(() => Promise.all([postern.close(), api.close(), provider.close()]));

const tokensOf = async (login) => (await signInAs(postern.url, "a", login)).tokens();
const clientWith = ({ access_token: key }, via = "2026") => postern.connect("a", { key, via });
const toolsWith = async (tokens) => (await (await clientWith(tokens)).list()).map(({ name }) => name);
const statusWith = async ({ access_token }) =>
  (await postern.post("a", callMessage("read"), { authorization: `Bearer ${access_token}` })).status;
const refresh = (tokens) => oauthSteps(postern.url).refresh(tokens);
const eventually = (read) => expect.poll(read, { timeout: 20_000, interval: 250 });

async function atSignInPage() {
  const steps = oauthSteps(postern.url);
  return newVisitor().go(steps.begin(await steps.newClient(), "/a/mcp").url);
}

test("a person signs in, and claims choose their rules", async () => {
  const tokens = await tokensOf("ada");
  expect((await (await clientWith(tokens)).call("write")).text).toBe(`"acme:ada@acme.example"`);
  expect((await refresh(tokens)).status).toBe(200);
  expect(await toolsWith(await tokensOf("reader"))).toEqual(["read"]);
});

test.each(["unverified", "unsaid"])(
  "an email that is %s opens nothing, and nothing is stored",
  async (login) => {
    const before = await askAdmin(postern.url, "/people");
    const { visitor } = await signInAs(postern.url, "a", login);
    expect([visitor.status, visitor.text]).toEqual([403, expect.stringContaining("has no access here")]);
    expect(await askAdmin(postern.url, "/people")).toEqual(before);
  },
);

test("two subjects with one email are two people", async () => {
  await tokensOf("twin");
  const { people } = await askAdmin(postern.url, "/people");
  expect(people.filter(({ name }) => name === "acme:ada@acme.example")).toHaveLength(2);
});

test("a server that no entry names is not granted", async () => {
  expect((await signInAs(postern.url, "b", "ada")).visitor.status).toBe(403);
});

test("each app is agreed to, even in a browser that is signed in", async () => {
  const { visitor, steps } = await signInAs(postern.url, "a", "ada");
  await visitor.go(steps.begin(await steps.newClient({ client_name: "Another" }), "/a/mcp").url);
  expect(visitor.text).toContain("Another");
});

test("only the browser that began a sign-in can finish it, and only once", async () => {
  const ada = await atSignInPage();
  ada.stopsAt = (url) => url.includes("/callback?");
  await ada.press("Sign in with Acme");
  const { url: callback } = await ada.press("Log in", { login: "ada" });
  expect((await newVisitor().go(callback)).text).toContain("begun in another browser");
  ada.stopsAt = undefined;
  expect((await ada.go(callback)).url).toContain(`${REDIRECT_URI}?code=`);
  expect((await ada.go(callback)).status).toBe(400);
});

test("a no at the provider goes back to the app", async () => {
  const visitor = await atSignInPage();
  await visitor.press("Sign in with Acme");
  expect((await visitor.press("Deny")).url).toContain(`${REDIRECT_URI}?error=access_denied`);
});

test("the owner revokes a person, and restoring them revives no app", async () => {
  const tokens = await tokensOf("bob");
  expect((await (await clientWith(tokens, "sse")).call("read")).isError).toBe(false);
  const { id } = (await askAdmin(postern.url, "/people")).people.find(({ name }) => name.includes("bob"));
  expect(await askAdmin(postern.url, `/people/${id}/revoke`, "POST")).toMatchObject({ revoked: true });
  expect(await statusWith(tokens)).toBe(401);
  expect((await signInAs(postern.url, "a", "bob")).visitor.text).toContain("revoked your access");

  await askAdmin(postern.url, `/people/${id}/restore`, "POST");
  expect(await statusWith(await tokensOf("bob"))).toBe(200);
  expect(await statusWith(tokens)).toBe(401);
  expect(await (await refresh(tokens)).json()).toMatchObject({ error: "invalid_grant" });
});

test("rules are applied afresh after a deploy", async () => {
  const tokens = await tokensOf("cy");
  await postern.deploy(settings(PEOPLE.slice(1)));
  expect(await toolsWith(tokens)).toEqual(["read"]);
  await postern.deploy({ "postern.yaml": "rateLimit: off" });
  expect(await statusWith(tokens)).toBe(401);
});

test("the provider is asked again: an outage loses nothing, and a change or a removal takes effect", async () => {
  await postern.deploy(settings(PEOPLE, { recheckSeconds: 1 }));
  const [di, ed] = [await tokensOf("di"), await tokensOf("ed")];
  provider.isDown = true;
  await sleep(1000);
  expect(await statusWith(di)).toBe(503);
  expect((await refresh(di)).status).toBe(503);

  accounts.di.groups = [];
  delete accounts.ed;
  provider.isDown = false;
  expect(await toolsWith(di)).toEqual(["read"]);
  expect(await statusWith(ed)).toBe(401);
});

test("without a refresh token, a sign-in ends with its session", async () => {
  const sparing = await startProvider(accounts, { givesRefresh: false });
  await postern.deploy(settings(PEOPLE, { sessionSeconds: 5 }, sparing));
  const tokens = await tokensOf("ada");
  await sparing.close();
  expect(await statusWith(tokens)).toBe(200);
  await eventually(() => statusWith(tokens)).toBe(401);
});

test("a person signs in at the one URL, and gets the servers that their rules name", async () => {
  await postern.deploy(settings(PEOPLE));
  const { access_token: key } = await (await signInAs(postern.url, "", "reader")).tokens();
  const client = await connect(postern.url, { key });
  const read = async (name) => (await client.call("call_read_tool", { name })).text;
  expect([await read("a/read"), await read("b/read")]).toEqual([
    expect.stringContaining("reader@acme.example"),
    expect.stringContaining("Unknown tool"),
  ]);
  await client.close();

  const logged = async () => (await askAdmin(postern.url, "/activity?tool=a/read&limit=1")).calls;
  await eventually(logged).toMatchObject([{ server: "a", tool: "read" }]);
});
