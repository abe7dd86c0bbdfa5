import { afterAll, afterEach, beforeEach } from "vitest";
import { startBrowser } from "../../support/browser.ts";
import { startConsole } from "../../support/console.ts";
import { OWNER_KEY } from "../../support/postern.ts";
import { startUpstream } from "../../support/upstream.ts";

/** An API, a Worker and a browser for one test file. A test fails if its page throws. */
export async function useConsole(start = startConsole) {
  const upstream = await startUpstream();
  const postern = await start(upstream);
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

  return { upstream, postern, signIn };
}

export const press = (page, name) => page.getByRole("button", { name, exact: true }).click();
export const field = (page, name) => page.locator(`[data-name="${name}"]`);
export const see = (page, text) => page.getByText(text).filter({ visible: true }).first().waitFor();

export async function outcomeOf(page, button = "Call") {
  await Promise.all([page.waitForResponse(/part=limits/), press(page, button)]);
  return page.locator("#outcome").innerText();
}
