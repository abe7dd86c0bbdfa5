import { expect, test } from "vitest";
import { keyOf, MARKUP } from "../../support/console.ts";
import { field, outcomeOf, press, see, useConsole } from "./support.ts";

const { upstream, signIn } = await useConsole();

const CREATE = "server=desk&tool=create_ticket";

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
