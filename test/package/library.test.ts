import { execFileSync } from "node:child_process";
import { appendFileSync, cpSync, readFileSync, rmSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { afterAll, beforeEach, expect, onTestFinished, test } from "vitest";
import { startRuntime } from "../../src/cli/workerd/runtime.ts";
import { PACKAGE_DIR } from "../../src/compiler/package.ts";
import { connect } from "../support/clients.ts";
import { OWNER_KEY } from "../support/postern.ts";
import { writeProject } from "../support/project.ts";
import { commandsIn, packCheckout, uploadedFiles } from "./support.ts";

const SLOW = { timeout: 10 * 60_000 };
const [copy, example] = [writeProject({}), writeProject({})];
const path = (file) => join(example.dir, file);
const { install, npx } = commandsIn(example);

async function installExample() {
  const { tarball } = packCheckout(copy.dir);
  cpSync(join(copy.dir, "examples/library"), example.dir, { recursive: true });
  await install(tarball);
}
// Once, but not in `beforeAll`: a command can be launched only within a test.
const once = {};
beforeEach(() => (once.installed ??= installExample()), SLOW.timeout);
afterAll(() => [copy, example].forEach(({ remove }) => remove()));

async function upload(config = "wrangler.jsonc") {
  rmSync(path("out"), { recursive: true, force: true });
  const printed = await npx("wrangler", "deploy", "--dry-run", "--config", config, "--outdir", path("out"));
  expect(printed).not.toContain("WARNING");
  return uploadedFiles(path("out"));
}

test("the example type-checks, and a misuse does not", SLOW, async () => {
  await npx("postern", "build");
  await npx("tsc");
  onTestFinished(() => rmSync(path("src/wrong.ts")));
  writeFileSync(
    path("src/wrong.ts"),
    `import { createPostern } from "postern";
     import catalog from "../.postern/worker/catalog.js";
     createPostern({ catalog, hooks: { beforeCall: ({ caller }) => caller.nickname } });
     catalog.pages;`,
  );
  await expect(npx("tsc")).rejects.toThrow(/'nickname' does not exist[^]*'pages' does not exist/);
});

test("what Wrangler would upload serves a client from the private Worker", SLOW, async () => {
  const orders = await startRuntime({ files: await upload("orders/wrangler.jsonc"), vars: {} });
  onTestFinished(() => orders.miniflare.dispose());
  const files = await upload();
  expect(files.get("index.js")).toMatch(/import\("\.\/[^"]*tools-0\.txt"\)/);
  const ORDERS = { external: { address: new URL(orders.url).host, http: {} } };
  const { url, miniflare } = await startRuntime({
    files,
    vars: { POSTERN_KEY: OWNER_KEY },
    // The example's own flags.
    extra: { serviceBindings: { ORDERS }, compatibilityFlags: ["global_fetch_strictly_public"] },
  });
  onTestFinished(() => miniflare.dispose());

  expect(await (await fetch(url)).text()).toBe("The shop");
  const metadata = await fetch(`${url}/.well-known/oauth-protected-resource/agents/orders/mcp`);
  expect((await metadata.json()).resource).toBe(`${url}/agents/orders/mcp`);
  const client = await connect(`${url}/agents/orders`, { key: OWNER_KEY });
  expect((await client.call("getOrder", { id: 1001 })).text).toBe(
    `{"id":1001,"status":"shipped","total":"$42.50"}`,
  );
  expect(await client.call("getOrder", { id: 7 })).toMatchObject({
    isError: true,
    text: expect.stringContaining("archived"),
  });
  await client.close();
});

test("the build says what the config of a user's Worker lacks", SLOW, async () => {
  const config = readFileSync(path("wrangler.jsonc"), "utf8");
  onTestFinished(() => writeFileSync(path("wrangler.jsonc"), config));
  writeFileSync(path("wrangler.jsonc"), config.replace(/.*"(?:ORDERS|LIMITER)".*/g, ""));
  rmSync(path(".postern"), { recursive: true, force: true });
  await expect(npx("postern", "build")).rejects.toThrow(
    /needs:\n +the Durable Object binding LIMITER\n +the service binding ORDERS\nAdd to these lists/,
  );
});

test("the bundle is cached, by several builds at once, and need not be", SLOW, async () => {
  const cache = path("node_modules/postern/node_modules/.cache");
  const check = () => npx("postern", "check");
  const cachedAt = () => statSync(join(cache, "postern/worker.json")).mtimeMs;
  rmSync(cache, { recursive: true, force: true });
  await Promise.all([check(), check(), check()]);
  const before = cachedAt();
  await check();
  expect(cachedAt()).toBe(before);

  // A file in the folder's place stops even root from writing there.
  rmSync(cache, { recursive: true });
  writeFileSync(cache, "");
  onTestFinished(() => rmSync(cache));
  expect(await check()).toContain("No errors");
});

/** Whether `text` is in the user's Worker, and in Postern's own, which the same build writes. */
const bothHold = async (text) =>
  [await upload(), uploadedFiles(path(".postern/worker"))].map((files) =>
    [...files.values()].join().includes(text),
  );
const mark = (folder, text) => appendFileSync(path(`${folder}/dist/hono.js`), `\nconsole.debug("${text}");`);

function editManifest(folder, changes) {
  const file = path(`${folder}/package.json`);
  const manifest = { ...JSON.parse(readFileSync(file, "utf8")), ...changes };
  writeFileSync(file, JSON.stringify(manifest));
  return manifest;
}

test("a patched file and an override reach both Workers", SLOW, async () => {
  await npx("postern", "build");
  cpSync(path("node_modules/hono"), path("fork"), { recursive: true });
  mark("node_modules/hono", "patched-hono");
  expect(await bothHold("patched-hono")).toEqual([true, true]);

  mark("fork", "forked-hono");
  // npm would keep an installed package of the same version. This one is also outside Postern's range.
  editManifest("fork", { version: "99.0.0", scripts: {} });
  execFileSync("tar", ["-czf", "fork.tgz", "fork"], { cwd: example.dir });
  const { dependencies } = editManifest(".", { overrides: { hono: "$hono" } });
  editManifest(".", { dependencies: { ...dependencies, hono: `file:${path("fork.tgz")}` } });
  await install();
  expect(await bothHold("forked-hono")).toEqual([true, true]);
});

test("the manual shows the example's code", () => {
  const manual = readFileSync(join(PACKAGE_DIR, "docs/library.md"), "utf8");
  for (const file of ["src/index.ts", "specs/orders.yaml"])
    expect(manual).toContain(readFileSync(path(file), "utf8"));
});
