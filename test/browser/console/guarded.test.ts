import { expect, test } from "vitest";
import { screenshot } from "../../support/browser.ts";
import { keyOf } from "../../support/console.ts";
import { OWNER_KEY } from "../../support/postern.ts";
import { field, outcomeOf, press, see, useConsole } from "./support.ts";

const { upstream, signIn } = await useConsole();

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
