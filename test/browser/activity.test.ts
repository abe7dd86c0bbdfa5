import { setTimeout as sleep } from "node:timers/promises";
import { afterAll, expect, onTestFinished, test } from "vitest";
import { loggedCalls } from "../support/activity.ts";
import { screenshot, startBrowser } from "../support/browser.ts";
import { keyOf, MARKUP, startConsole } from "../support/console.ts";
import { OWNER_KEY } from "../support/postern.ts";
import { startUpstream } from "../support/upstream.ts";

const upstream = await startUpstream(async ({ path }) => {
  if (path === "/ping") await sleep(600);
  return { status: { "/tickets/gone": 404, "/votes": 503 }[path] ?? 200, json: {} };
});
const postern = await startConsole(upstream);
const browser = await startBrowser();
afterAll(() => Promise.all([browser.close(), postern.close(), upstream.close()]));

const [desk, open, reader] = await Promise.all([
  postern.connect("desk"),
  postern.connect("open"),
  postern.connect("desk", { key: keyOf("reader") }),
]);
for (let id = 0; id < 25; id++) await desk.call("get_ticket", { id: String(id) });
await desk.call("ping");
await desk.call("get_badge");
await desk.call("close_ticket", { id: "7" });
await desk.call("get_ticket", { id: "gone" });
await reader.call("get_ticket", { id: MARKUP });
await reader.call("close_ticket", { id: "7" }).catch(() => {});
for (const _ of [1, 2, 3]) await open.call("vote");
await loggedCalls(postern, {}, 34);

async function signIn(place, key = OWNER_KEY, options = {}) {
  const { page, errors } = await browser.open(`${postern.url}/#${place}`, options);
  onTestFinished(async () => {
    await page.close();
    if (errors.length > 0) throw new Error(errors.join("\n"));
  });
  await page.getByLabel("Key", { exact: true }).fill(key);
  await page.keyboard.press("Enter");
  await page.locator(".bar").waitFor();
  return page;
}

const textOf = (page, region) => page.getByRole("region", { name: region, exact: true }).innerText();
const rowsOf = (page) => expect.poll(() => page.locator(".logged").count(), { timeout: 20_000 });

test("the owner sees totals, rankings and reasons, and filters and pages through the calls", async () => {
  const page = await signIn("view=activity", OWNER_KEY, { viewport: { width: 1200, height: 800 } });
  await screenshot(page, "activity");
  expect(await textOf(page, "Totals")).toContain("34 calls, 6 failed");
  expect(await page.locator(".chart rect.danger").count()).toBeGreaterThan(0);
  expect(await textOf(page, "Most failing tools")).toMatch(/tools\s+open\/vote\s+3 of 3 failed/);
  expect(await textOf(page, "Slowest tools")).toMatch(/tools\s+desk\/ping/);
  expect(await textOf(page, "Calls")).toMatch(/it has a fault of its own[^]*rules forbid[^]*DESK_TOKEN/);

  await page.getByRole("link", { name: "Older" }).click();
  await rowsOf(page).toBe(9);
  await page.getByLabel("Outcome").selectOption("failed");
  await page.getByLabel("Caller").fill("owner");
  await page.keyboard.press("Enter");
  await rowsOf(page).toBe(5);
  await page.getByLabel("Tool", { exact: true }).fill(MARKUP);
  await page.getByRole("button", { name: "Show" }).click();
  await rowsOf(page).toBe(0);
  expect(await page.getByLabel("Tool", { exact: true }).inputValue()).toBe(MARKUP);
  await page.goBack();
  await rowsOf(page).toBe(5);
});

test("a caller sees only their own calls, and not that a forbidden tool exists", async () => {
  const page = await signIn("view=activity", keyOf("reader"));
  await rowsOf(page).toBe(2);
  expect(await page.locator(".activity").innerText()).not.toMatch(/close_ticket|DELETE|owner/);
  for (const filter of ["caller=owner", "tool=close_ticket"]) {
    await page.goto(`${postern.url}/#view=activity&${filter}`);
    await rowsOf(page).toBe(0);
    await page.getByRole("link", { name: "Clear" }).click();
    await rowsOf(page).toBe(2);
  }
});

test("on a phone, a failing server is marked, and its mark leads to the reasons", async () => {
  const page = await signIn("", OWNER_KEY, { viewport: { width: 360, height: 620 }, colorScheme: "dark" });
  await screenshot(page, "activity-servers");
  const marked = page.locator(".servers .card", { has: page.getByRole("link", { name: "failing" }) });
  expect(await marked.locator("h2").allInnerTexts()).toEqual(["open"]);
  await page.getByRole("link", { name: "failing" }).click();
  await rowsOf(page).toBe(3);
  await screenshot(page, "activity-phone");
  expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(360);
});
