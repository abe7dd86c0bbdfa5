import { spawnSync } from "node:child_process";
import { cpSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { writeProject } from "../support/project.ts";

const ROOT = join(import.meta.dirname, "../..");
const LAYERS = "postern(layers)";
const CYCLE = "postern(no-folder-cycle)";
const NODE = "import(no-nodejs-modules)";
const PACKAGE = "eslint(no-restricted-imports)";

const FORMS = {
  value: (from) => `import { x } from "${from}";\nx();`,
  type: (from) => `import type { X } from "${from}";\nexport type Y = X[];`,
  effect: (from) => `import "${from}";`,
  named: (from) => `export { x } from "${from}";`,
  all: (from) => `export * from "${from}";`,
  dynamic: (from) => `await import("${from}");`,
  inline: (from) => `export type Y = import("${from}").X;`,
};

/** A file, what it imports, the rule that refuses it if any does, and how the import is written. */
const IMPORTS = [
  ["cli/down.ts", "../compiler/x.ts"],
  ["cli/node.ts", "node:fs"],
  ["mcp/down.ts", "../formats/x.ts"],
  ["mcp/sdk.ts", "@modelcontextprotocol/server"],
  ["down.ts", "./web/x.ts"],
  ["compiler/up.ts", "../cli/x.ts", LAYERS],
  ["compiler/worker.ts", "../runtime/x.ts", LAYERS],
  ["cli/worker.ts", "../x.ts", LAYERS],
  ["web/compiler.ts", "../compiler/x.ts", LAYERS],
  ["cli.ts", "./cli/x.ts", LAYERS],
  ["mcp/sideways.ts", "../web/x.ts", LAYERS],
  ["unlisted/down.ts", "../formats/x.ts", LAYERS],
  ["auth/node.ts", "node:crypto", NODE],
  ["catalog/node.ts", "node:fs", NODE, "dynamic"],
  ["runtime/sdk.ts", "@modelcontextprotocol/server", PACKAGE, "type"],
  ["runtime/deep/agents.ts", "agents/mcp/server", PACKAGE, "dynamic"],
  ["formats/hono.ts", "hono", PACKAGE],
  ...Object.keys(FORMS).flatMap((form) => [
    [`runtime/deep/${form}.ts`, "../../auth/x.ts", LAYERS, form],
    [`cli/${form}/a/there.ts`, "../b/x.ts", CYCLE],
    [`cli/${form}/b/back.ts`, "../a/x.ts", CYCLE, form],
  ]),
  ["web/a/ring.ts", "../b/deep/x.ts", CYCLE],
  ["web/b/ring.ts", "../x.ts", CYCLE],
  ["web/ring.ts", "./a/x.ts", CYCLE],
  ["web/c/beside.ts", "../a/x.ts"],
  ["web/a/same.ts", "./x.ts"],
].map(([file, from, rule, form = "value"]) => ({ file: `src/${file}`, from, rule, form }));

/** What the project's own lint config reports of those files. */
function lint() {
  const targets = IMPORTS.filter(({ from }) => from.startsWith(".")).map(({ file, from }) => [
    join(file, "..", from),
    "export const x = () => {};\nexport type X = 1;",
  ]);
  const sources = IMPORTS.map(({ file, from, form }) => [file, FORMS[form](from)]);
  const { dir, remove } = writeProject(Object.fromEntries([...targets, ...sources]));
  try {
    for (const path of [".oxlintrc.json", "scripts/lint", "package.json"])
      cpSync(join(ROOT, path), join(dir, path), { recursive: true });
    const args = [join(ROOT, "node_modules/oxlint/bin/oxlint"), "--format=json", "src"];
    return JSON.parse(spawnSync(process.execPath, args, { cwd: dir, encoding: "utf8" }).stdout).diagnostics;
  } finally {
    remove();
  }
}
const diagnostics = lint();
const reportsOn = (file) => diagnostics.filter(({ filename }) => filename === file);

test.each(IMPORTS)("$file imports $from: $rule", ({ file, rule }) => {
  expect(reportsOn(file).map(({ code }) => code)).toEqual(rule ? [rule] : []);
});

test("a cycle is reported with the imports that close it", () => {
  expect(reportsOn("src/web/a/ring.ts")[0].message).toBe(
    "This makes a cycle of folders in src/web/, since web/b/ring.ts imports web/x.ts, and web/ring.ts imports web/a/x.ts.",
  );
});
