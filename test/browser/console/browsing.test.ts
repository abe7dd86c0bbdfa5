import { expect, test } from "vitest";
import { OWNER_KEY } from "../../support/postern.ts";
import { field, see, useConsole } from "./support.ts";

const { upstream, postern, signIn } = await useConsole();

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
