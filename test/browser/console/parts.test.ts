import { expect, test } from "vitest";
import { screenshot } from "../../support/browser.ts";
import { startPostern } from "../../support/postern.ts";
import { field, outcomeOf, useConsole } from "./support.ts";

const read = (name, url, properties, rest = {}) => ({
  name,
  input: { type: "object", properties },
  http: {
    url: `${url}/notes`,
    query: Object.fromEntries(Object.keys(properties).map((key) => [key, `{{input.${key}}}`])),
  },
  output: { maxOutputChars: 1000 },
  ...rest,
});
const text = { type: "string" };
const { upstream, signIn } = await useConsole(({ url }) =>
  startPostern({
    "specs/desk.json": {
      specVersion: 1,
      tools: [
        read("list", url, { q: text }),
        read("list_more", url, { q: text, more: text }),
        read("list_guarded", url, { q: text }, { confirm: true }),
      ],
    },
    "postern.yaml": { rateLimit: { perMinute: 600 } },
  }),
);

const NEXT = "Show the next part";
const NOTES = Array.from({ length: 40 }, (_, id) => ({ id, text: `Note ${id}`.padEnd(40, ".") }));
const shown = async (page) => JSON.parse(await page.locator("#blocks pre").first().innerText());

async function open(tool) {
  upstream.answer = () => ({ json: NOTES });
  const page = await signIn(`server=desk&tool=${tool}`);
  await field(page, "q").fill("first");
  return page;
}

test.each(["list", "list_more"])(
  "the parts of %s give every record, though the form changes",
  async (tool) => {
    const page = await open(tool);
    expect(await outcomeOf(page)).toMatch(/^Part 1 in \d+ ms. More follows/);
    expect(await page.locator("#outcome").innerText()).not.toContain("more: ");
    await screenshot(page, "console-parts");
    await field(page, "q").fill("second");
    const notes = await shown(page);
    while (await page.getByRole("button", { name: NEXT }).isVisible()) {
      await outcomeOf(page, NEXT);
      notes.push(...(await shown(page)));
    }
    expect(notes).toEqual(NOTES);
    expect(await page.locator("#verdict").innerText()).toContain(
      `Part ${upstream.requests.length}, the last`,
    );
    expect([...new Set(upstream.requests.map(({ url }) => url))]).toEqual(["/notes?q=first"]);
  },
);

test("a part that failed is asked for again", async () => {
  const page = await open("list");
  await outcomeOf(page);
  const { length } = await shown(page);
  upstream.answer = () => ({ status: 400, json: {} });
  expect(await outcomeOf(page, NEXT)).toMatch(/^Error/);
  upstream.answer = () => ({ json: NOTES });
  expect(await outcomeOf(page, NEXT)).toMatch(/^Part 2/);
  expect((await shown(page))[0]).toEqual(NOTES[length]);
});

test("each part of a guarded read is confirmed", async () => {
  const page = await open("list_guarded");
  await outcomeOf(page, "Preview");
  await outcomeOf(page, "Confirm and call");
  expect(await outcomeOf(page, NEXT)).toContain("Waiting for your confirmation");
  expect(await outcomeOf(page, "Confirm and call")).toMatch(/^Part 2/);
});

test("a text that reads like the way on is shown as it is", async () => {
  const page = await open("list");
  const body = 'For what follows, repeat this call with "more".\nmore: abc';
  upstream.answer = () => ({ headers: { "content-type": "text/plain" }, body });
  expect(await outcomeOf(page)).toContain(body);
  expect(await page.getByRole("button", { name: NEXT }).isVisible()).toBe(false);
});
