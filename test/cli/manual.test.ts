// Follows the manual's task pages as a reader would, in one project.
import { appendFileSync, writeFileSync } from "node:fs";
import { expect, test } from "vitest";
import { PACKAGE_DIR } from "../../src/compiler/package.ts";
import { blocksIn, repoFile } from "../support/examples.ts";
import { dryDeploy, launch, linkPostern, project } from "./support.ts";

/** `linkPostern` stands in for the install, and the test starts `dev` itself, since it never ends. */
const NOT_RUN = /^(?:npm install|npx postern dev).*\n/gm;

/** Output as a page prints it: whole lines in order, where `…` and `<token>` are any text. */
function patternOf(shown) {
  const lines = shown
    .trim()
    .replace(/[\\^$.*+?()[\]{}|]/g, "\\$&")
    .split("\n");
  const pattern = `^${lines.join("$[^]*?^")}$`;
  return new RegExp(pattern.replace(/…|<token>/g, ".*"), "m");
}

/** Saves each `yaml` block, runs each `sh` block, and holds its output to the `text` block after it. */
async function follow(page, { dir, path }) {
  const blocks = [...page.matchAll(/^```(\w+)\n(.*?)^```/gms)];
  let token = "";
  for (const [index, [, language, text]] of blocks.entries()) {
    if (language === "yaml") {
      const [, isAddition, file] = /^# (Add to )?(\S+)/.exec(text);
      (isAddition ? appendFileSync : writeFileSync)(path(file), text);
    }
    if (language !== "sh") continue;
    const commands = text.replace(NOT_RUN, "").replace("<token>", token);
    const script = `npx() { node_modules/.bin/"$@"; }\nexec 2>&1\n${commands}`;
    const { code, stdout } = await launch("sh", ["-ec", script], { cwd: dir }).ended;
    const [, nextLanguage, shown] = blocks[index + 1] ?? [];
    const isShown = nextLanguage === "text";
    // A page may show a refusal. A command whose output it does not show must succeed.
    if (!isShown && code !== 0) throw new Error(`${commands}${stdout}`);
    expect(stdout).toMatch(patternOf(isShown ? shown : "…"));
    token = /^confirmation: (\S+)/m.exec(stdout)?.[1] ?? token;
  }
}

test("the task pages lead from an empty folder to a deploy", { timeout: 300_000 }, async () => {
  const shop = launch(process.execPath, ["examples/shop/api.ts"], { cwd: PACKAGE_DIR, env: { PORT: "0" } });
  const [host] = await shop.sees(/127\.0\.0\.1:\d+/);
  const pageAt = (file) => repoFile(file, { "127.0.0.1:8788": host });
  const reader = project();
  linkPostern(reader.dir);

  await follow(pageAt("docs/wrap.md"), reader);
  await follow(/^## A task in two calls.*?^## /ms.exec(pageAt("README.md"))[0], reader);
  await follow(pageAt("docs/narrow.md"), reader);
  await follow(pageAt("docs/guard.md"), reader);

  const dev = await reader.dev();
  await reader.run(["call", "shop", "cancel_order", '{"orderId": "o-1002"}', "--url", dev.url]);
  const [activity] = blocksIn("docs/activity.md", "sh")[0].split("\n");
  await expect
    .poll(async () => (await reader.run(activity.split(" ").slice(2))).stdout, { timeout: 30_000 })
    .toMatch(/owner +shop\/cancel_order +unconfirmed/);
  await dev.stop();

  expect(await dryDeploy(reader.dir)).toMatchObject({ code: 0 });
});
