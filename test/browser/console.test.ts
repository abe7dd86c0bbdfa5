import { afterAll, afterEach, beforeEach, describe, expect, test } from "vitest";
import { screenshot, startBrowser } from "../support/browser.ts";
import { keyOf, MARKUP, startConsole } from "../support/console.ts";
import { OWNER_KEY } from "../support/postern.ts";
import { startUpstream } from "../support/upstream.ts";

const upstream = await startUpstream();
const postern = await startConsole(upstream);
const browser = await startBrowser();
afterAll(() => Promise.all([browser.close(), postern.close(), upstream.close()]));

const opened = [];
beforeEach(() => {
  upstream.requests.length = 0;
  upstream.answer = () => ({ json: { ok: true } });
});
afterEach(async () => {
  for (const { page, errors } of opened.splice(0)) {
    await page.close();
    if (errors.length > 0) throw new Error(errors.join("\n"));
  }
});

async function signIn(place = "", key = OWNER_KEY, options = {}) {
  const tab = await browser.open(`${postern.url}/#${place}`, options);
  opened.push(tab);
  await tab.page.getByLabel("Key", { exact: true }).fill(key);
  await tab.page.keyboard.press("Enter");
  await tab.page.locator(".bar, #problem:visible").first().waitFor();
  return tab.page;
}

const press = (page, name) => page.getByRole("button", { name, exact: true }).click();
const field = (page, name) => page.locator(`[data-name="${name}"]`);
const see = (page, text) => page.getByText(text).filter({ visible: true }).first().waitFor();

async function outcomeOf(page, button = "Call") {
  await Promise.all([page.waitForResponse(/part=limits/), press(page, button)]);
  return page.locator("#outcome").innerText();
}

describe("signing in", () => {
  test.each(["wrong", "ключ"])("the key %j is refused", async (key) => {
    const page = await signIn("", key);
    expect(await page.getByRole("alert").innerText()).toContain("That key is not accepted");
    expect(await page.evaluate(() => sessionStorage.length)).toBe(0);
  });

  test("lasts over a reload, in no URL or cookie, until signing out", async () => {
    const page = await signIn("server=desk");
    const urls = [];
    page.on("request", (request) => urls.push(request.url()));
    await page.reload();
    await see(page, "Connect a client");
    expect(urls.join() + page.url() + (await page.content())).not.toContain(OWNER_KEY);
    expect(await page.context().cookies()).toEqual([]);

    await press(page, "Sign out");
    expect(await page.content()).not.toContain("desk");
    expect(await page.evaluate(() => sessionStorage.length)).toBe(0);
  });

  test("a link to what is gone leads to the servers", async () => {
    const page = await signIn("server=gone");
    await see(page, "No such server for this key.");
    expect(await page.locator("h1:visible").innerText()).toBe("Servers");
  });
});

test("set-up is copied with or without the key", async () => {
  const page = await signIn("server=desk", OWNER_KEY, { permissions: ["clipboard-read", "clipboard-write"] });
  const clipboard = () => page.evaluate(() => navigator.clipboard.readText());
  await press(page, "Copy the URL");
  await expect.poll(clipboard).toBe(`${postern.url}/desk/mcp`);
  await press(page, "Copy with my key");
  await expect.poll(clipboard).toContain(`--header "Authorization: Bearer ${OWNER_KEY}"`);
});

describe("the form", () => {
  const CREATE = "server=desk&tool=create_ticket";

  test("sends each kind of field, digit for digit", async () => {
    const page = await signIn(CREATE);
    upstream.answer = () => ({
      headers: { "content-type": "application/json" },
      body: '{"id":9223372036854775807,"price":1.10}',
    });
    await field(page, "title").fill("007");
    await field(page, "account").fill("9007199254740993");
    await field(page, "price").fill("0.12345678901234567891");
    await field(page, "urgent").selectOption("false");
    await field(page, "level").selectOption("2");
    await field(page, "labels").fill("a, b\n1\n");
    await field(page, "lines").fill('[{"n": null}]');
    await field(page, "scan").setInputFiles({
      name: "a",
      mimeType: "image/png",
      buffer: Buffer.from([0, 255]),
    });

    expect(await outcomeOf(page)).toContain('"id": 9223372036854775807,\n  "price": 1.10');
    const [{ body }] = upstream.requests;
    expect(body).toContain('"account":9007199254740993,"price":0.12345678901234567891');
    expect(JSON.parse(body)).toEqual({
      title: "007",
      options: {},
      account: expect.any(Number),
      price: expect.any(Number),
      urgent: false,
      level: 2,
      labels: ["a, b", "1"],
      lines: [{ n: null }],
      scan: "AP8=",
    });
  });

  test("bad input is named and kept, and sends nothing", async () => {
    const page = await signIn(CREATE);
    await field(page, "title").fill("Hello");
    await field(page, "lines").fill("[1,");
    await press(page, "Call");
    await expect
      .poll(() => field(page, "lines").evaluate((area) => area.validationMessage))
      .toMatch(/not JSON/);

    await field(page, "lines").fill("");
    await field(page, "account").fill("12x");
    expect(await outcomeOf(page)).toMatch(/Invalid arguments[^]*account/);
    expect(await field(page, "title").inputValue()).toBe("Hello");
    expect(upstream.requests).toEqual([]);
  });

  test("can be edited as JSON", async () => {
    const page = await signIn(CREATE);
    await field(page, "title").fill("Hello");
    await press(page, "Edit as JSON");
    const editor = page.getByLabel("Arguments as JSON");
    await editor.waitFor();
    expect(JSON.parse(await editor.inputValue())).toEqual({ requestBody: { title: "Hello", options: {} } });
    await editor.fill('{"requestBody": {"title": "", "options": {}, "note": null}}');
    await press(page, "Back to the form");
    await see(page, "The form cannot hold requestBody.title");
    await outcomeOf(page);
    expect(upstream.requests[0].body).toBe('{"title":"","options":{},"note":null}');
  });

  test("takes back what was edited as JSON", async () => {
    const page = await signIn(CREATE);
    await field(page, "title").fill("Old");
    await field(page, "price").fill("3");
    await press(page, "Edit as JSON");
    const requestBody = {
      title: "New",
      options: { quiet: true },
      level: 2,
      labels: ["a"],
      lines: [{ n: 1 }],
    };
    await page.getByLabel("Arguments as JSON").fill(JSON.stringify({ requestBody }));
    await press(page, "Back to the form");
    await field(page, "title").waitFor();
    await outcomeOf(page);
    expect(JSON.parse(upstream.requests[0].body)).toEqual(requestBody);
  });

  test("keeps line breaks, and a version that looks like a number", async () => {
    const page = await signIn(CREATE);
    await field(page, "title").fill("a\nb");
    await field(page, "title").press("Enter");
    for (const version of ["2.0", "1.10", "007", "7"]) {
      await field(page, "version").fill(version);
      await outcomeOf(page);
    }
    expect(upstream.requests.map(({ body }) => JSON.parse(body))).toEqual(
      ["2.0", "1.10", "007", 7].map((version) => ({ title: "a\nb\n", options: {}, version })),
    );
    await see(page, `[{"n"?: any}]`);
  });

  test("a double click writes once, however quick the answer", async () => {
    const page = await signIn(CREATE);
    await field(page, "title").fill("Once");
    await page.evaluate(() => {
      const button = document.getElementById("submit");
      new MutationObserver(() => button.click()).observe(document.getElementById("verdict"), {
        childList: true,
      });
    });
    await outcomeOf(page);
    expect([await page.locator("#verdict").innerText(), upstream.requests.length]).toEqual([
      expect.stringContaining("Done"),
      1,
    ]);
  });

  test("a running call replaces the last result, and outlasts a visit to another tool", async () => {
    const page = await signIn(CREATE);
    await field(page, "title").fill("Slow");
    await outcomeOf(page);
    const { promise, resolve } = Promise.withResolvers();
    upstream.answer = () => promise;
    await press(page, "Call");
    await see(page, "Calling…");
    expect(await page.locator("#outcome").innerText()).not.toMatch(/Done|ok/);
    await page.getByRole("link", { name: "ping" }).click();
    await page.locator("#tool", { hasText: "ping" }).waitFor();
    resolve({ json: { id: "t-9" } });
    await page.getByRole("link", { name: "create_ticket: Done" }).click();
    await see(page, "t-9");
    await expect.poll(() => field(page, "title").inputValue()).toBe("Slow");
  });

  test.each([
    ["cut", (route) => route.abort()],
    ["cut in its answer", (route) => route.fulfill({ body: '{"resu' })],
    ["ended by a gateway", (route) => route.fulfill({ status: 502, body: "Bad gateway" })],
  ])("a write that is %s may have happened", async (_name, answer) => {
    const page = await signIn(CREATE);
    await page.route("**/desk/mcp", answer);
    await field(page, "title").fill("Lost");
    expect(await outcomeOf(page)).toContain("The write may have happened");
  });

  test("a second press while it waits sends nothing", async () => {
    const page = await signIn(CREATE);
    const { promise, resolve } = Promise.withResolvers();
    upstream.answer = () => promise;
    await field(page, "title").fill("Once");
    await page.getByRole("button", { name: "Call" }).dblclick();
    resolve({ json: {} });
    await see(page, "Done in");
    expect(upstream.requests).toHaveLength(1);
  });

  test("spends the key's limits", async () => {
    const page = await signIn("server=desk&tool=ping", keyOf("metered"));
    await outcomeOf(page);
    await see(page, "1 of 2 calls left in 24 hours");
    await outcomeOf(page);
    expect(await outcomeOf(page)).toContain("Rate limit reached");
  });

  test("markup in a description or a result shows as text", async () => {
    const page = await signIn("server=desk&tool=get_ticket");
    upstream.answer = () => ({ headers: { "content-type": "text/html" }, body: MARKUP });
    await field(page, "id").fill("1");
    expect(await outcomeOf(page)).toContain(MARKUP);
    expect(await page.locator(".description").innerText()).toBe(MARKUP);
    expect(await page.locator("main img, main script").count()).toBe(0);
  });

  test("a picture is shown, and other bytes are a download", async () => {
    const page = await signIn("server=desk&tool=ping");
    const dot = Buffer.from("R0lGODlhAQABAAAAACH5BAEKAAEALAAAAAABAAEAAAICTAEAOw==", "base64");
    upstream.answer = () => ({ headers: { "content-type": "image/gif" }, body: dot });
    await outcomeOf(page);
    await expect.poll(() => page.getByAltText("The result").evaluate((image) => image.naturalWidth)).toBe(1);

    upstream.answer = () => ({ headers: { "content-type": "application/pdf" }, body: dot });
    await outcomeOf(page);
    const [download] = await Promise.all([page.waitForEvent("download"), page.getByText("Download").click()]);
    expect(Buffer.concat(await (await download.createReadStream()).toArray())).toEqual(dot);
  });
});

describe("a guarded tool", () => {
  test("acts only on what was previewed and confirmed", async () => {
    const page = await signIn("server=desk&tool=close_ticket");
    const confirmButton = page.getByRole("button", { name: "Confirm and call" });
    await field(page, "id").fill("7");
    expect(await outcomeOf(page, "Preview")).toContain("Close 7?");
    await field(page, "id").fill("8");
    expect(await confirmButton.isVisible()).toBe(false);
    await outcomeOf(page, "Preview");
    expect(upstream.requests).toEqual([]);

    expect(await outcomeOf(page, "Confirm and call")).toContain("Done");
    expect(upstream.requests).toMatchObject([{ method: "DELETE", path: "/tickets/8" }]);
    expect(await confirmButton.isVisible()).toBe(false);
  });

  test("shows no token and no advice for a model, and a double tap on a phone confirms nothing", async () => {
    const page = await signIn("server=desk&tool=close_ticket", OWNER_KEY, {
      viewport: { width: 360, height: 620 },
    });
    await field(page, "id").fill("7");
    await page.evaluate(() => {
      const tap = () => document.getElementById("confirm").click();
      new MutationObserver(tap).observe(document.getElementById("verdict"), { childList: true });
    });
    const shown = await outcomeOf(page, "Preview");
    expect(shown).toContain("Waiting for your confirmation");
    expect(shown).not.toMatch(/[0-9a-f]{32}|call again|the user/);
    expect(upstream.requests).toEqual([]);
    await screenshot(page, "console-preview");
  });

  test("drops a preview whose form changed while it loaded", async () => {
    const page = await signIn("server=desk&tool=close_ticket");
    const { promise, resolve } = Promise.withResolvers();
    await page.route("**/desk/mcp", (route) => promise.then(() => route.continue()));
    await field(page, "id").fill("70");
    await press(page, "Preview");
    await see(page, "Previewing…");
    await field(page, "id").fill("71");
    resolve();
    await (await page.waitForResponse("**/desk/mcp")).finished();
    expect(await page.locator("#outcome").isVisible()).toBe(false);
    await outcomeOf(page, "Preview");
    await outcomeOf(page, "Confirm and call");
    expect(upstream.requests).toMatchObject([{ path: "/tickets/71" }]);
  });

  test("waits for a person's approval", async () => {
    const page = await signIn("server=desk&tool=refund_ticket");
    await field(page, "id").fill("7");
    await outcomeOf(page, "Preview");
    expect(await outcomeOf(page, "Confirm and call")).toContain("Nobody has approved this yet");
    expect(upstream.requests).toEqual([]);

    const [approval] = await Promise.all([
      page.waitForEvent("popup"),
      page.getByRole("link", { name: "Open the approval page" }).click(),
    ]);
    await approval.getByLabel("Approver key").fill(keyOf("finance"));
    await approval.getByRole("button", { name: "Show the call" }).click();
    await approval.getByRole("button", { name: "Approve" }).click();
    await approval.getByRole("status").waitFor();
    expect(await outcomeOf(page, "Confirm and call")).toContain("Done");
    expect(upstream.requests).toHaveLength(1);
  });
});

test("one of 1,234 tools is found and called by keyboard", async () => {
  const page = await signIn("server=large");
  const { keyboard } = page;
  await keyboard.type("/rare");
  await see(page, "1 tool found");
  await keyboard.press("Tab");
  await keyboard.press("Enter");
  await page.locator("#tool:focus").waitFor();
  for (const key of ["Tab", "Tab", "Enter"]) await keyboard.press(key);
  await see(page, "Done in");
  expect(upstream.requests).toMatchObject([{ path: "/things/700" }]);
});

test("the filter finds what a model's search would, and a phone shows the tools at once", async () => {
  const page = await signIn("server=desk", OWNER_KEY, { viewport: { width: 360, height: 620 } });
  await page.getByLabel("Filter tools").fill("add a new ticket");
  await see(page, "found");
  const first = page.locator(".rows code").first();
  expect(await first.innerText()).toBe("create_ticket");
  expect((await first.boundingBox()).y).toBeLessThan(620);
});

test("paging and filtering leave a half-filled form alone", async () => {
  const page = await signIn("server=desk&tool=get_ticket");
  await field(page, "id").fill("42");
  await page.getByLabel("Filter tools").fill("ping");
  await see(page, "1 tool found");
  expect(await field(page, "id").inputValue()).toBe("42");

  await page.goto(`${postern.url}/#server=large`);
  await page.getByRole("link", { name: "Next" }).click();
  await see(page, "page 2 of 50");
  await page.goBack();
  await see(page, "page 1 of 50");
});

test("the owner revokes a key, which signs its holder out", async () => {
  const holder = await signIn("", keyOf("leaver"));
  const owner = await signIn("view=keys");
  owner.once("dialog", (dialog) => dialog.dismiss());
  await press(owner, "Revoke leaver");
  await holder.getByRole("link", { name: "desk" }).click();
  await see(holder, "Connect a client");

  owner.once("dialog", (dialog) => dialog.accept());
  await press(owner, "Revoke leaver");
  await owner.locator(".badge", { hasText: "revoked" }).waitFor();
  await holder.getByRole("link", { name: "Servers" }).click();
  await see(holder, "That key is not accepted");
  expect(await holder.content()).not.toContain("desk");
});

test.each(["", "server=large", "server=desk&tool=create_ticket", "view=keys"])(
  "#%s fits a phone",
  async (place) => {
    const page = await signIn(place, OWNER_KEY, { viewport: { width: 320, height: 640 } });
    expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(320);
  },
);

test("light and dark follow the system", async () => {
  const page = await signIn();
  const brightnessIn = async (colorScheme) => {
    await page.emulateMedia({ colorScheme });
    return Number(/\d+/.exec(await page.evaluate(() => getComputedStyle(document.body).backgroundColor)));
  };
  expect(await brightnessIn("light")).toBeGreaterThan(200);
  expect(await brightnessIn("dark")).toBeLessThan(50);
});
