// `npm start`: the sample shop's API on loopback, and its server beside those in specs/.
import { randomUUID } from "node:crypto";
import { cpSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { Command } from "commander";
import { serve } from "../src/cli/commands/dev/serve.ts";
import { runCommand } from "../src/cli/terminal/error.ts";
import { scratchPath } from "../src/cli/files/files.ts";
import { portOption } from "../src/cli/usage/options.ts";
import { allVars } from "../src/cli/env/vars.ts";
import { serverNameOf, specFilesOf } from "../src/compiler/source/spec-files.ts";
import { seedActivity } from "./shop/seed.ts";
import { startShop } from "./shop/api.ts";

const project = join(import.meta.dirname, "..");
const { port } = new Command("npm start --").addOption(portOption()).parse().opts<{ port: number }>();

/** The shop's spec names a fixed port, which may be taken. This copy names the one that it got. */
function copyShopSpec(host: string): string {
  const name = `shop-${process.pid}`;
  const folder = scratchPath(project, name);
  process.on("exit", () => rmSync(folder, { recursive: true, force: true }));
  cpSync(join(import.meta.dirname, "shop/specs"), folder, { recursive: true });
  for (const file of ["shop.yaml", "openapi/shop.json"].map((each) => join(folder, each)))
    writeFileSync(file, readFileSync(file, "utf8").replaceAll("127.0.0.1:8788", host));
  return `.postern/${name}/shop.yaml`;
}

await runCommand(async () => {
  const apiKey = allVars({ project }).SHOP_API_KEY ?? randomUUID();
  const shop = await startShop({ port: 0, apiKey });
  const shopSpec = copyShopSpec(new URL(shop.url).host);
  const hasOwnShop = () => specFilesOf(project).some((file) => serverNameOf(file) === "shop");
  console.log(`The sample shop's API is at ${shop.url}, and its document at ${shop.url}/openapi.json.`);
  console.log(`The API's own key, which only the Worker needs: SHOP_API_KEY=${apiKey}`);
  try {
    await serve({
      project,
      port,
      specFiles: () => [...(hasOwnShop() ? [] : [shopSpec]), ...specFilesOf(project)],
      vars: { SHOP_API_KEY: apiKey },
      showKey: true,
      onReady: hasOwnShop() ? undefined : seedActivity,
    });
  } finally {
    await shop.close();
  }
});
