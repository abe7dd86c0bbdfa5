import { afterAll, expect, test } from "vitest";
import { screenshot, startBrowser } from "../support/browser.ts";
import { tokenIn } from "../support/clients.ts";
import { keyEntry, keyOf } from "../support/identities.ts";
import { OWNER_KEY, startPostern } from "../support/postern.ts";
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
  const { page, errors, again } = await openProposal(`<script>document.body.remove()</script>${name}`);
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

const PHONE = { viewport: { width: 360, height: 620 } };

test("Back and reload work at every step, and the page shows how the call ended", async () => {
  const { page, again } = await openProposal("Back");
  await page.locator("#key:focus").waitFor();
  await enterKey(page, "finance");
  await page.getByRole("button", { name: "Approve" }).click();
  await page.getByRole("status").waitFor();
  await again();
  await page.getByRole("link", { name: "See whether" }).click();
  await page.getByText("the call succeeded. The API answered 200.").waitFor();
  await page.reload();
  await page.goBack();
  expect(await page.getByRole("status").textContent()).toContain("succeeded");
});

test("a long argument leaves the buttons within reach, and loses nothing", async () => {
  const reason = "long text ".repeat(20_000);
  const { page } = await openProposal(reason, PHONE);
  await enterKey(page, "finance");
  const button = page.getByRole("button", { name: "Approve" });
  await button.waitFor();
  await screenshot(page, "approval-long");
  expect((await button.boundingBox()).y).toBeLessThan(2 * 620);
  expect(await page.locator("pre").first().textContent()).toContain(reason);
});

async function openInbox(key, options) {
  const { page, errors } = await browser.open(`${postern.url}/#view=inbox`, options);
  await page.getByLabel("Key", { exact: true }).fill(key);
  await page.keyboard.press("Enter");
  await page.getByRole("heading", { name: "Inbox" }).waitFor();
  return { page, errors };
}

test.each([
  ["light", { viewport: { width: 1100, height: 700 } }],
  ["dark", PHONE],
])(
  "the %s inbox shows a new call by itself, takes a decision and shows the ending",
  async (colorScheme, size) => {
    const { page, errors } = await openInbox(keyOf("finance"), { colorScheme, ...size });
    const input = { id: `אב-${colorScheme}`, reason: "It arrived broken 👩‍🔧" };
    const confirmation = tokenIn(await client.call("refund_order", input));
    const row = page.getByRole("link", { name: input.id });
    await row.waitFor();
    await screenshot(page, `inbox-${colorScheme}`);
    expect(await page.evaluate("document.documentElement.scrollWidth")).toBe(size.viewport.width);

    await row.click();
    await page.getByRole("button", { name: "Approve" }).waitFor();
    await screenshot(page, `inbox-call-${colorScheme}`);
    await page.getByRole("button", { name: "Approve" }).click();
    await page.getByText("Approved by finance. Nothing has been sent yet").waitFor();
    await client.call("refund_order", { ...input, confirmation });
    await page.getByText("the call succeeded").waitFor();
    expect(errors).toEqual([]);
  },
);

test.each(["its page", "the inbox"])("an approval is withdrawn from %s", async (place) => {
  const input = { id: `withdrawn from ${place}` };
  const confirmation = tokenIn(await client.call("refund_order", input));
  const { page, errors } = await openInbox(keyOf("finance"));
  if (place === "the inbox") await page.getByRole("link", { name: input.id }).click();
  else {
    await page.goto(`${postern.url}/approve/${confirmation}`);
    await enterKey(page, "finance");
  }
  await page.getByRole("button", { name: "Approve" }).click();
  await page.getByRole("button", { name: "Withdraw" }).waitFor();
  await screenshot(page, `approved-in-${place.slice(4)}`);
  await page.getByRole("button", { name: "Withdraw" }).click();
  await page.getByText("Declined by finance").waitFor();
  expect((await client.call("refund_order", { ...input, confirmation })).text).toContain(
    "declined by finance",
  );
  expect(errors).toEqual([]);
});

test("the owner may look, and has no buttons", async () => {
  await client.call("refund_order", { id: "looked-at" });
  const { page } = await openInbox(OWNER_KEY);
  await page.getByRole("link", { name: "looked-at" }).click();
  await page.getByText("Only an approver can decide").waitFor();
  expect(await page.getByRole("button", { name: "Approve" }).count()).toBe(0);
});
