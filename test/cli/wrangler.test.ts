import { writeFileSync } from "node:fs";
import { expect, onTestFinished, test, vi } from "vitest";
import { unstable_readConfig as readConfig } from "wrangler";
import { build } from "../../src/cli/commands/build.ts";
import { init } from "../../src/cli/commands/init.ts";
import { wranglerConfig } from "../../src/cli/wrangler/template.ts";
import { dryDeploy, launch, linkPostern, notesApi, project } from "./support.ts";

/** Runs a command in this process, and gives what it printed. A new process spends over a second loading Wrangler. */
async function runHere(command, folder, options = {}) {
  const log = vi.spyOn(console, "log").mockImplementation(() => {});
  log.mockClear();
  onTestFinished(() => log.mockRestore());
  await command({ project: folder.dir, yes: true, ...options });
  return log.mock.calls.join("\n");
}

const parent = (file) => ({
  [file]: { name: "parent", main: "index.js", compatibility_date: "2026-12-01", vars: { OF_PARENT: "1" } },
  "index.js": "export default {};",
});

test.for(["wrangler.json", "wrangler.jsonc"])("below a %s, plain wrangler ships Postern", async (file) => {
  const folder = project(parent(file));
  const cwd = folder.path("apps/mcp");
  for (const env of [undefined, "staging"]) await runHere(init, { dir: cwd }, { env });
  linkPostern(cwd);
  const { stdout } = await launch("node_modules/.bin/wrangler", ["deploy", "--dry-run", "--env", "staging"], {
    cwd,
  }).ended;
  expect(stdout).toMatch(/env\.LIMITER[^]*"staging"/);
  expect(readConfig({ config: `${cwd}/${file}`, env: "staging" }).routes).toEqual([]);
});

test("a project that a monorepo's config hides gets a deploy script that names its own", async () => {
  const folder = project({
    ...parent("wrangler.jsonc"),
    "mcp/wrangler.toml": wranglerConfig("mcp"),
    "mcp/package.json": { scripts: { deploy: "wrangler deploy" } },
  });
  expect((await folder.run(["init", "--project", "mcp"])).stderr).toContain(`"--config wrangler.toml"`);
  linkPostern(folder.path("mcp"));
  const { stdout } = await dryDeploy(folder.path("mcp"));
  expect(stdout).toContain("env.LIMITER");
  expect(stdout).not.toContain("OF_PARENT");
});

const ROUTES = `routes = [{ pattern = "mcp.example.com", custom_domain = true }]\n`;

test("a new environment does not take production's domain", async () => {
  const folder = project({ "wrangler.toml": ROUTES + wranglerConfig("mcp") });
  await runHere(init, folder, { env: "staging" });
  const config = folder.path("wrangler.toml");
  expect(readConfig({ config, env: "staging" }).routes).toEqual([]);
  expect(readConfig({ config }).routes).toHaveLength(1);
});

const whole = wranglerConfig("mcp");
const bare = `{\n  // Ours\n  "name": "mcp",\n  "main": ".postern/worker/index.js",\n  "route": "a.example/*",\n  "env": { "qa": {} }\n}\n`;

test.for([
  { lacks: "the Durable Object binding SESSIONS", text: whole.replace(/.*"SESSIONS".*\n/, "") },
  { lacks: "the KV binding OAUTH_KV", text: whole.replace(/\[\[kv_[^]*/, "").replaceAll("\n", "\r\n") },
  { lacks: "a migration that creates SseSession", text: whole.replace(`, "SseSession"]`, "]") },
  { lacks: "the ESModule module rule for **/*.js", text: whole.replace(/.*"ESModule".*\n/, "") },
  { lacks: "the Text module rule for **/*.txt", text: whole.replace(/^rules = [^]*?^\]/m, "") },
  { lacks: "takes production's, in env.qa", text: `${ROUTES}${whole}[env.qa.vars]\nA = "1"` },
  { lacks: "binding LIMITER, in env.qa", text: bare, file: "wrangler.jsonc" },
])("build stops without $lacks, and init adds it", async ({ lacks, text, file = "wrangler.toml" }) => {
  const folder = project({ [file]: text, "specs/notes.json": notesApi("https://api.test") });
  await expect(runHere(build, folder)).rejects.toThrow(lacks);
  expect(await runHere(init, folder)).toMatch(`added to  ${file}`);
  await runHere(build, folder);
  expect(folder.read(".postern/worker/index.js")).not.toBe("");
  const comments = (config) => config.match(/(?:#|\/\/) .*\r?/g);
  expect(comments(folder.read(file))).toEqual(comments(text));
});

test("a build that lacks something exits 1, and names the command that adds it", async () => {
  const folder = project({ "wrangler.toml": whole.replace(/.*"SESSIONS".*\n/, ""), "specs/.gitkeep": "" });
  expect(await folder.run(["build"])).toMatchObject({
    code: 1,
    stderr: expect.stringContaining(`binding SESSIONS\nRun "npx postern init"`),
  });
});

test("a missing class gets a migration after those that were deployed", async () => {
  const folder = project({ "wrangler.toml": whole.replace(`, "SseSession"]`, "]") });
  await runHere(init, folder);
  const config = folder.path("wrangler.toml");
  expect(readConfig({ config }).migrations).toEqual([
    { tag: "v1", new_sqlite_classes: ["Limiter", "Confirmation"] },
    { tag: "v2", new_sqlite_classes: ["SseSession"] },
  ]);

  const inline = `migrations = [{ tag = "v1" }]\n${whole.replace(/\[\[migrations\]\]\n.*\n.*/, "")}`;
  writeFileSync(config, inline);
  expect((await folder.run(["init"])).stderr).toContain(`migrations: { tag = "v2", new_sqlite_classes = [`);
  expect(folder.read("wrangler.toml")).toBe(inline);
});

test.for([{}, { "wrangler.toml": `name = "another"` }])("a project with %j builds", async (files) => {
  expect(await project({ ...files, "specs/.gitkeep": "" }).run(["build"])).toMatchObject({ code: 0 });
});
