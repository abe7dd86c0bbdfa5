import { afterAll, expect, onTestFinished, test } from "vitest";
import { screenshot, startBrowser } from "../support/browser.ts";
import { keyEntry, keyOf } from "../support/identities.ts";
import { memoryAuthProvider, oauthSteps, officialClient } from "../support/oauth.ts";
import { startPostern } from "../support/postern.ts";
import { startUpstream } from "../support/upstream.ts";

const html = (body) => ({ body, headers: { "content-type": "text/html" } });
const upstream = await startUpstream(() => ({ json: { id: 1 } }));
// Hosted apps send the browser on from their callback to another origin.
const home = await startUpstream(() => html("<h1>Connected</h1>"));
const app = await startUpstream(() => ({ status: 302, headers: { location: home.url }, body: "" }));
const postern = await startPostern({
  "specs/shop.json": {
    specVersion: 1,
    tools: [{ name: "read", description: "Reads.", http: { url: upstream.url } }],
  },
  "postern.yaml": { keys: [keyEntry("bot")] },
});
const browser = await startBrowser();
afterAll(() => Promise.all([browser, postern, upstream, app, home].map((each) => each.close())));

const callback = `${app.url}/callback`;
const steps = oauthSteps(postern.url);
const signInUrl = async (metadata = {}) =>
  steps.begin(await steps.newClient({ redirect_uris: [callback], ...metadata }), "/shop/mcp", {
    redirect_uri: callback,
  }).url;

test.each(["2026", "2025", "sse"])(
  "the %s client gets from the bare URL to a call, and refreshes",
  async (via) => {
    let opened;
    const authProvider = memoryAuthProvider(callback, async (url) => (opened = await browser.open(url.href)));
    const newClient = () => officialClient(`${postern.url}/shop`, via, { authProvider });
    const first = newClient();
    await expect(first.client.connect(first.transport)).rejects.toThrow(/unauthorized/i);

    const { page, errors } = opened;
    await page.getByLabel("Postern key").fill(keyOf("nobody"));
    await page.getByRole("button", { name: "Connect" }).click();
    expect(await page.getByRole("alert").textContent()).toContain("not valid");
    await page.getByLabel("Postern key").fill(keyOf("bot"));
    await page.keyboard.press("Enter");
    await page.getByText("Connected").waitFor();

    const { query, method, headers } = app.requests.at(-1);
    expect({ method, referer: headers.referer, errors }).toEqual({
      method: "GET",
      referer: undefined,
      errors: [],
    });
    await first.transport.finishAuth(via === "2026" ? query : query.get("code"));

    const { client, transport } = newClient();
    await client.connect(transport);
    onTestFinished(() => client.close());
    const read = async () => (await client.callTool({ name: "read", arguments: {} })).content[0].text;
    expect(await read()).toBe(`{"id":1}`);

    const { access_token: token } = authProvider.tokens();
    await steps.token({ client_id: authProvider.clientInformation().client_id, token });
    expect(await read()).toBe(`{"id":1}`);
    expect(authProvider.tokens().access_token).not.toBe(token);
  },
);

test("cancelling needs no key", async () => {
  const { page } = await browser.open(await signInUrl());
  await page.getByRole("button", { name: "Cancel" }).click();
  await page.waitForURL(home.url);
  expect(app.requests.at(-1).query.get("error")).toBe("access_denied");
});

test("another site can neither frame the page nor post its form", async () => {
  const url = await signInUrl();
  const other = await startUpstream(() =>
    html(
      `<iframe src="${url}"></iframe><form method="post" action="${url}"><button name="key" value="${keyOf("bot")}">Go</button></form>`,
    ),
  );
  onTestFinished(() => other.close());
  const { page } = await browser.open(other.url);
  expect(await page.frameLocator("iframe").getByLabel("Postern key").count()).toBe(0);
  await page.getByRole("button").click();
  expect(await page.locator("main").textContent()).toContain("not sent from its own page");
});

test("a page of another origin discovers and registers", async () => {
  const { page } = await browser.open(home.url);
  const status = await page.evaluate(
    async ([origin, redirect]) => {
      const headers = { "mcp-protocol-version": "2026-07-28", "content-type": "application/json" };
      const metadata = await (
        await fetch(`${origin}/.well-known/oauth-authorization-server`, { headers })
      ).json();
      const body = JSON.stringify({ redirect_uris: [redirect] });
      return (await fetch(metadata.registration_endpoint, { method: "POST", headers, body })).status;
    },
    [postern.url, callback],
  );
  expect(status).toBe(201);
});

test.each([
  ["light", 900, "Test app"],
  ["dark", 340, "W".repeat(200)],
])("the %s page fits a width of %i", async (colorScheme, width, client_name) => {
  const { page } = await browser.open(await signInUrl({ client_name }), {
    colorScheme,
    viewport: { width, height: 700 },
  });
  await screenshot(page, `sign-in-${colorScheme}`);
  expect(await page.evaluate("document.documentElement.scrollWidth")).toBe(width);
});
