import { expect, test } from "vitest";
import { keyOf } from "../../support/console.ts";
import { OWNER_KEY } from "../../support/postern.ts";
import { press, see, useConsole } from "./support.ts";

const { postern, signIn } = await useConsole();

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

test("set-up is copied with or without the key", async () => {
  const page = await signIn("server=desk", OWNER_KEY, { permissions: ["clipboard-read", "clipboard-write"] });
  const clipboard = () => page.evaluate(() => navigator.clipboard.readText());
  await press(page, "Copy the URL");
  await expect.poll(clipboard).toBe(`${postern.url}/desk/mcp`);
  await press(page, "Copy with my key");
  await expect.poll(clipboard).toContain(`--header "Authorization: Bearer ${OWNER_KEY}"`);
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
