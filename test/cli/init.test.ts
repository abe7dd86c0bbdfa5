import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { unstable_readConfig as readConfig } from "wrangler";
import { schemas } from "../../scripts/schemas.ts";
import { PACKAGE_DIR } from "../../src/compiler/package.ts";
import { notesApi, project } from "./support.ts";

const ours = (file) => readFileSync(join(PACKAGE_DIR, file), "utf8");

test("the checkout is what init makes", async () => {
  const folder = project();
  expect((await folder.run(["init", "--yes", "--name", "postern"])).code).toBe(0);
  expect(readdirSync(folder.dir).sort()).toEqual([
    ".gitignore",
    "package.json",
    "postern.yaml",
    "specs",
    "wrangler.toml",
  ]);
  expect(folder.read("wrangler.toml")).toBe(ours("wrangler.toml"));
  expect(folder.read("postern.yaml").replace("node_modules/postern/", "")).toBe(ours("postern.yaml"));
  expect(ours(".gitignore").split("\n")).toEqual(
    expect.arrayContaining(folder.read(".gitignore").split("\n")),
  );
  expect((await folder.run(["build"])).code).toBe(0);
});

test("init only adds to what is there", async () => {
  const manifest = `{\n\t"name": "mine",\n\t"scripts": {\n\t\t"dev": "vite"\n\t}\n}\n`;
  const folder = project({
    "package.json": manifest,
    ".gitignore": "dist\r\n.dev.vars*",
    "postern.yaml": "# mine",
  });
  await folder.run(["init"]);
  expect(folder.read("postern.yaml")).toBe("# mine");
  expect(folder.read(".gitignore")).toBe(
    "dist\r\n.dev.vars*\r\nnode_modules/\r\n.postern/\r\n.wrangler/\r\n",
  );
  expect(folder.read("package.json")).toContain(`\t\t"dev": "vite",\n\t\t"postern": "postern",\n`);
  expect((await folder.run(["init"])).stdout).not.toMatch(/created|added to/);
});

test("init --env adds an environment with every binding, once", async () => {
  const folder = project();
  for (const args of [[], ["--env", "staging"], ["--env", "staging"]])
    await folder.run(["init", "--name", "mcp", ...args]);
  const config = folder.path("wrangler.toml");
  const { durable_objects, kv_namespaces, migrations } = readConfig({ config });
  expect(readConfig({ config, env: "staging" })).toMatchObject({
    name: "mcp-staging",
    vars: { POSTERN_ENVIRONMENT: "staging" },
    preview_urls: false,
    durable_objects,
    kv_namespaces,
    migrations,
  });
});

test("init leaves another Worker's configuration alone, and says so", async () => {
  const folder = project({ "wrangler.toml": `name = "mine"\n` });
  const { stderr } = await folder.run(["init", "--yes", "--env", "staging"]);
  expect(stderr).toContain("wrangler.toml belongs to another Worker");
  expect(folder.read("wrangler.toml")).toBe(`name = "mine"\n`);
});

test("build drops what an earlier build left", async () => {
  const folder = project({
    "specs/notes.json": notesApi("https://api.test"),
    ".postern/worker/catalog/old/tools-0.txt": "",
  });
  await folder.run(["build"]);
  const files = readdirSync(folder.path(".postern/worker"), { recursive: true });
  expect(files).toContain("catalog/notes/tools-0.txt");
  expect(files).not.toContain("catalog/old/tools-0.txt");
});

test.for(Object.keys(schemas))("schemas/%s is current (node scripts/schemas.ts writes it)", (name) => {
  expect(ours(`schemas/${name}`)).toBe(schemas[name]);
});
