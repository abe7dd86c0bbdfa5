import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { chromium } from "playwright-core";

const NAMES = ["chromium", "chromium-browser", "google-chrome"];

/** Keeps the browser's own traffic off the network. */
const FLAGS = [
  "--disable-gpu",
  "--disable-quic",
  "--no-first-run",
  "--disable-background-networking",
  "--disable-component-update",
  "--disable-sync",
];

function findChromium() {
  const folders = (process.env.PATH ?? "").split(delimiter);
  const onPath = NAMES.flatMap((name) => folders.map((folder) => join(folder, name)));
  const found = process.env.CHROMIUM_PATH || onPath.find((path) => existsSync(path));
  if (!found) throw new Error("Chromium is not on PATH. Install it, or set CHROMIUM_PATH.");
  return found;
}

export async function startBrowser() {
  const browser = await chromium.launch({ executablePath: findChromium(), args: FLAGS });
  return {
    /**
     * A page with storage of its own; `options` are Playwright's, such as `colorScheme` and `viewport`.
     * `errors` gathers what it throws and what its content security policy blocks.
     */
    async open(url, options = {}) {
      const page = await browser.newPage(options);
      const errors = [];
      page.on("pageerror", (error) => errors.push(error.message));
      page.on("console", (message) => {
        if (/Content.Security.Policy/i.test(message.text())) errors.push(message.text());
      });
      await page.goto(url);
      return { page, errors };
    },
    close: () => browser.close(),
  };
}

/** Saves the page where SCREENSHOTS names a folder. */
export async function screenshot(page, name) {
  const folder = process.env.SCREENSHOTS;
  if (folder) await page.screenshot({ path: join(folder, `${name}.png`), fullPage: true });
}
