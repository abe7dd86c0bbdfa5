import { afterAll, expect, test } from "vitest";
import { screenshot, startBrowser } from "../support/browser.ts";
import { tokenIn } from "../support/clients.ts";
import { keyEntry, keyOf } from "../support/identities.ts";
import { startPostern } from "../support/postern.ts";
import { startUpstream } from "../support/upstream.ts";

const upstream = await startUpstream(() => ({ json: { id: "1001", status: "paid", total: 129.5 } }));
const refund = {
  name: "refund_order",
  description: "Refunds an order.",
  input: {
    type: "object",
    properties: { id: { type: "string" }, reason: { type: "string" } },
    required: ["id"],
  },
  http: {
    method: "POST",
    url: `${upstream.url}/orders/{{input.id}}/refund`,
    body: { reason: "{{input.reason}}" },
  },
  confirm: {
    by: "person",
    message: "Refund order {{input.id}} in full.",
    preview: { http: { url: `${upstream.url}/orders/{{input.id}}` } },
  },
};
const postern = await startPostern({
  "specs/shop.json": { specVersion: 1, tools: [refund] },
  "postern.yaml": { keys: [keyEntry("support-bot"), keyEntry("finance", { approver: true })] },
});
const browser = await startBrowser();
afterAll(() => Promise.all([browser, postern, upstream].map((each) => each.close())));
const client = await postern.connect("shop", { key: keyOf("support-bot") });

async function openProposal(reason, options = {}) {
  const input = { id: "1001", reason };
  const asked = await client.call("refund_order", input);
  const opened = await browser.open(/http\S+\/approve\/\w+/.exec(asked.text)[0], options);
  return { ...opened, again: () => client.call("refund_order", { ...input, confirmation: tokenIn(asked) }) };
}

async function enterKey(page, name) {
  await page.getByLabel("Approver key").fill(keyOf(name));
  await page.keyboard.press("Enter");
}

test.each([
  ["Approve", "Approved by finance", false],
  ["Decline", "Declined by finance", true],
])("%s takes an approver's key", async (name, want, isError) => {
  const { page, errors, again } = await openProposal("<script>document.body.remove()</script>");
  await enterKey(page, "support-bot");
  expect(await page.getByRole("alert").textContent()).toContain("not the key of an approver");
  expect(await page.locator("main").textContent()).not.toContain("1001");

  await enterKey(page, "finance");
  await page.getByRole("button", { name }).waitFor();
  expect(await page.locator("pre").allTextContents()).toEqual([
    expect.stringContaining("<script>"),
    expect.stringContaining(`"total": 129.5`),
  ]);
  expect((await again()).text).toContain("nobody has approved");
  await page.getByRole("button", { name }).click();
  expect(await page.getByRole("status").textContent()).toContain(want);
  await screenshot(page, `approval-${name.toLowerCase()}`);
  expect({ isError: (await again()).isError, errors }).toEqual({ isError, errors: [] });
});

test.each([
  ["light", 900, "It arrived broken."],
  ["dark", 340, "W".repeat(200)],
])("the %s page fits a width of %i", async (colorScheme, width, reason) => {
  const { page } = await openProposal(reason, { colorScheme, viewport: { width, height: 700 } });
  await enterKey(page, "finance");
  await page.getByRole("button", { name: "Approve" }).waitFor();
  await screenshot(page, `approval-${colorScheme}`);
  expect(await page.evaluate("document.documentElement.scrollWidth")).toBe(width);
});
