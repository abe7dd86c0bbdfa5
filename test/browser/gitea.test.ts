import { afterAll, expect, test } from "vitest";
import { startBrowser } from "../support/browser.ts";
import { blocksIn } from "../support/examples.ts";
import { memoryAuthProvider, officialClient } from "../support/oauth.ts";
import { startDeployment, STORAGE_KEY } from "../support/people.ts";
import { startUpstream } from "../support/upstream.ts";
import { startGitea } from "../real/servers/gitea.ts";

const gitea = await startGitea(["lead", "alice", "bob", "outsider"]);
const [settings, spec] = blocksIn("docs/team.md", "yaml").map((text) =>
  text.replaceAll("https://git.example.com", gitea.url),
);
const postern = await startDeployment(
  {
    "postern.yaml": settings.replace("    people:", "    recheckSeconds: 1\n    people:"),
    "specs/gitea.yaml": spec,
    "specs/openapi/gitea.json": await (await fetch(gitea.documentUrl)).text(),
  },
  { vars: {} },
);
const app = await startUpstream(() => ({ body: "Back at the app" }));
const browser = await startBrowser();
afterAll(() => Promise.all([browser.close(), postern.close(), app.close(), gitea.stop()]));

const registered = await gitea.api("POST", "/user/applications/oauth2", {
  name: "Postern",
  redirect_uris: [`${postern.url}/sign-in/gitea/callback`],
  confidential_client: true,
});
await postern.deploy(
  {},
  {
    POSTERN_STORAGE_KEY: STORAGE_KEY,
    GITEA_CLIENT_ID: registered.client_id,
    GITEA_CLIENT_SECRET: registered.client_secret,
  },
);
await gitea.api("POST", "/orgs", { username: "acme" });
await gitea.api("POST", "/orgs/acme/repos", { name: "site", private: true });
const [owners] = await gitea.api("GET", "/orgs/acme/teams");
for (const name of ["alice", "bob"]) await gitea.api("PUT", `/teams/${owners.id}/members/${name}`);

const tokens = {};

/** From the bare URL, as far as Gitea sends the browser. */
async function signIn(name) {
  let page;
  const authProvider = memoryAuthProvider(
    `${app.url}/callback`,
    async (url) => ({ page } = await browser.open(url.href)),
  );
  const newClient = () => officialClient(`${postern.url}/gitea`, "2026", { authProvider });
  const first = newClient();
  await expect(first.client.connect(first.transport)).rejects.toThrow(/unauthorized/i);
  await page.getByRole("button", { name: "Sign in with Gitea" }).click();
  await page.locator("#user_name").fill(name);
  await page.locator("#password").fill(gitea.users[name].password);
  await page.keyboard.press("Enter");
  await page.locator("#authorize-app").click();
  await page.waitForURL((url) => url.origin !== gitea.url);

  async function connect() {
    await first.transport.finishAuth(new URL(page.url()).searchParams);
    const { client, transport } = newClient();
    await client.connect(transport);
    tokens[name] = authProvider.tokens().access_token;
    return client;
  }
  return { page, connect };
}

const openIssue = (client, title) =>
  client.callTool({
    name: "call_write_tool",
    arguments: { name: "issueCreateIssue", arguments: { owner: "acme", repo: "site", title } },
  });

test("two people sign in from the bare URL, and Gitea shows each as the author of their issue", async () => {
  const clients = {};
  for (const name of ["alice", "bob"]) clients[name] = await (await signIn(name)).connect();
  for (const name of ["alice", "bob"])
    expect((await openIssue(clients[name], `From ${name}`)).content[0].text).toContain(
      `"title":"From ${name}"`,
    );
  const issues = await gitea.api("GET", "/repos/acme/site/issues");
  expect(issues.map(({ title, user }) => [title, user.login]).sort()).toEqual([
    ["From alice", "alice"],
    ["From bob", "bob"],
  ]);
}, 240_000);

test("someone outside the organization is refused", async () => {
  expect(await (await signIn("outsider")).page.locator("main").textContent()).toContain("has no access here");
}, 120_000);

test.each([
  ["bob", "leaves the organization", "/orgs/acme/members/bob"],
  ["alice", "is deleted", "/admin/users/alice?purge=true"],
])("%s loses access once the account %s", async (name, _, path) => {
  const headers = { authorization: `Bearer ${tokens[name]}` };
  const status = async () =>
    (await postern.post("gitea", { jsonrpc: "2.0", id: 1, method: "ping" }, headers)).status;
  expect(await status()).toBe(200);
  await gitea.api("DELETE", path);
  await expect.poll(status, { timeout: 20_000, interval: 250 }).toBe(401);
});
