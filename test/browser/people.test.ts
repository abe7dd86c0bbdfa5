import { afterAll, expect, test } from "vitest";
import { screenshot, startBrowser } from "../support/browser.ts";
import { tokenIn } from "../support/clients.ts";
import { oauthSteps } from "../support/oauth.ts";
import { notesFiles, startApiOf, VARS } from "../support/people.ts";
import { OWNER_KEY, startPostern } from "../support/postern.ts";
import { CLIENT, startProvider } from "../support/provider.ts";
import { startUpstream } from "../support/upstream.ts";
import { linkIn } from "../support/visitor.ts";

const staff = (name, groups) => ({ email: `${name}@acme.example`, email_verified: true, groups });
const provider = await startProvider({ ada: staff("ada", ["dev"]), bob: staff("bob", ["dev", "lead"]) });
const api = await startApiOf(provider);
const shop = await startUpstream();
const app = await startUpstream(() => ({ body: "Back at the app" }));
const http = { url: shop.url, headers: { "X-Key": "{{secrets.SHOP_KEY}}" } };
const people = [
  { claims: { groups: "dev" }, servers: ["*"] },
  { claims: { groups: "lead" }, servers: ["shop"], approver: true },
];
const postern = await startPostern(
  {
    ...notesFiles(api, provider, { clientId: CLIENT.id, clientSecret: "{{secrets.CLIENT_SECRET}}" }),
    "specs/shop.json": {
      specVersion: 1,
      name: "Shop",
      secrets: [{ name: "SHOP_KEY", perCaller: true }],
      tools: [{ name: "refund", http: { ...http, method: "POST" }, confirm: { by: "person" } }],
    },
    "postern.yaml": { signIn: [provider.entry(people)] },
  },
  { vars: VARS },
);
const browser = await startBrowser();
afterAll(() => Promise.all([browser, postern, app, shop, api, provider].map((each) => each.close())));

const PHONE = { viewport: { width: 375, height: 700 } };
const press = (page, name) => page.getByRole("button", { name, exact: true }).click();

async function logIn(page, login) {
  await press(page, "Sign in with Acme");
  await page.getByLabel("User").fill(login);
  await press(page, "Log in");
}

async function look(page, name) {
  expect(await page.evaluate("document.documentElement.scrollWidth")).toBeLessThanOrEqual(
    page.viewportSize().width,
  );
  await screenshot(page, name);
}

async function openApp(server, options) {
  const steps = oauthSteps(postern.url);
  const redirect_uri = `${app.url}/callback`;
  const attempt = steps.begin(await steps.newClient({ redirect_uris: [redirect_uri] }), `/${server}/mcp`, {
    redirect_uri,
  });
  const { page, errors } = await browser.open(attempt.url, options);
  async function client() {
    await page.getByText("Back at the app").waitFor();
    const response = await steps.exchange(attempt, new URL(page.url()).searchParams.get("code"), {
      redirect_uri,
    });
    return postern.connect(server, { key: (await response.json()).access_token });
  }
  return { page, errors, client };
}

test("a person signs in and connects on a phone, and then calls as themselves", async () => {
  const { page, errors, client } = await openApp("notes", PHONE);
  await look(page, "people-sign-in");
  await logIn(page, "ada");
  await press(page, "Connect");
  await page.getByText("Connected", { exact: true }).waitFor();
  await look(page, "people-connected");
  await press(page, "Continue to the app");
  expect((await (await client()).call("whoami")).text).toContain(`"user":"ada"`);
  expect(errors).toEqual([]);
});

test("a person pastes a key by the link, and another person approves their call", async () => {
  const { page, errors, client } = await openApp("shop", { ...PHONE, colorScheme: "dark" });
  await logIn(page, "ada");
  await press(page, "Skip for now");
  const ada = await client();
  const link = linkIn(await ada.call("refund"));
  await page.goto(link);
  await page.getByLabel("Your own token").fill("adas-shop-key-1a2b3c4d");
  await page.keyboard.press("Enter");
  await page.getByText("You are connected").waitFor();
  await page.getByText("All your connections").click();
  await page.getByText("Notes", { exact: false }).first().waitFor();
  await look(page, "people-connections-dark");

  const asked = await ada.call("refund");
  const [approval] = /http\S+\/approve\/\w+/.exec(asked.text);
  await page.goto(approval);
  expect(await page.getByRole("button", { name: "Approve" }).count()).toBe(0);

  const { page: bob } = await browser.open(link, { ...PHONE, colorScheme: "dark" });
  await look(bob, "people-proof-dark");
  await bob.goto(approval);
  await logIn(bob, "bob");
  await press(bob, "Approve");
  await bob.getByText("Approved by acme:bob@acme.example").waitFor();
  expect((await ada.call("refund", { confirmation: tokenIn(asked) })).isError).toBe(false);
  expect(shop.requests.map(({ headers }) => headers["x-key"])).toEqual(["adas-shop-key-1a2b3c4d"]);
  expect(errors).toEqual([]);
});

test("a person uses the console, until the owner revokes them there", async () => {
  const { page, errors } = await browser.open(postern.url, PHONE);
  await page.getByLabel("Key").waitFor();
  await look(page, "people-console-sign-in");
  await logIn(page, "ada");
  await page.getByText("acme:ada@acme.example").waitFor();
  await press(page, "Sign out");
  await page.getByLabel("Key").waitFor();
  await page.reload();
  await logIn(page, "ada");
  await page.getByRole("link", { name: "Connections" }).waitFor();

  const { page: owner } = await browser.open(postern.url, PHONE);
  owner.on("dialog", (dialog) => dialog.accept());
  await owner.getByLabel("Key").fill(OWNER_KEY);
  await owner.keyboard.press("Enter");
  await owner.getByRole("link", { name: "People" }).click();
  await owner.getByText("Connected: NOTES_TOKEN, SHOP_KEY").waitFor();
  await look(owner, "people-console");
  await press(owner, "Revoke acme:ada@acme.example");
  await owner.getByText("revoked", { exact: true }).waitFor();
  await page.reload();
  await page.getByLabel("Key").waitFor();
  expect(errors).toEqual([]);
});
