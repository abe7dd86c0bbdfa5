import { execFileSync } from "node:child_process";
import { cpSync, existsSync, readdirSync, readFileSync, symlinkSync } from "node:fs";
import { join, relative } from "node:path";
import { pathToFileURL } from "node:url";
import { afterAll, beforeAll, expect, test } from "vitest";
import { startRuntime } from "../../src/cli/workerd/runtime.ts";
import { PACKAGE_DIR } from "../../src/compiler/package.ts";
import { launch, notesApi, project, upstream } from "../cli/support.ts";
import { connect } from "../support/clients.ts";
import { OWNER_KEY } from "../support/postern.ts";
import { writeProject } from "../support/project.ts";

const MINUTES = 60_000;
const copy = writeProject({});
const sources = {};

// A repository of the files as they are now, so that the checkout's own dist/ is left alone.
beforeAll(() => {
  const run = (cwd, command, ...args) =>
    execFileSync(command, args, { cwd, encoding: "utf8", stdio: "pipe" });
  for (const file of run(
    PACKAGE_DIR,
    "git",
    "ls-files",
    "-z",
    "--cached",
    "--others",
    "--exclude-standard",
  ).split("\0")) {
    if (file && existsSync(join(PACKAGE_DIR, file))) cpSync(join(PACKAGE_DIR, file), join(copy.dir, file));
  }
  run(copy.dir, "git", "init");
  run(copy.dir, "git", "add", ".");
  run(copy.dir, "git", "-c", "user.name=test", "-c", "user.email=test@example.com", "commit", "-m", "Copy");
  symlinkSync(join(PACKAGE_DIR, "node_modules"), join(copy.dir, "node_modules"));
  sources.tarball = join(copy.dir, run(copy.dir, "npm", "pack", "--silent").trim());
  sources.git = `git+${pathToFileURL(copy.dir)}`;
}, 5 * MINUTES);
afterAll(copy.remove);

/** npm put the checkout's programs on the path, and they must not stand in for the installed ones. */
const env = {
  PATH: process.env.PATH.split(":")
    .filter((folder) => !folder.endsWith("node_modules/.bin"))
    .join(":"),
};

test.for(["tarball", "git"])(
  "installed from its %s, Postern calls a tool and deploys",
  { timeout: 10 * MINUTES },
  async (kind, { onTestFinished }) => {
    const api = await upstream(({ path }) => ({
      json: path === "/openapi.json" ? notesApi("/") : ["a note"],
    }));
    const folder = project({ "package.json": {} });
    const succeed = async (command, ...args) => {
      const { code, stdout, stderr } = await launch(command, args, { cwd: folder.dir, env }).ended;
      if (code !== 0) throw new Error(`${command} ${args.join(" ")} failed:\n${stdout}${stderr}`);
      return stdout + stderr;
    };
    const npx = (...args) => succeed("npx", "--no", "--", ...args);

    await succeed("npm", "install", "--no-audit", "--no-fund", "--prefer-offline", sources[kind]);
    await npx("postern", "init", "--yes");
    await npx("postern", "add", `${api.url}/openapi.json`, "--name", "notes");
    expect(await npx("postern", "call", "notes", "listNotes")).toContain(`["a note"]\n`);
    expect(await npx("postern", "check")).toContain("No errors");
    expect(readdirSync(folder.path("node_modules/postern"))).not.toContain("src");
    expect(folder.read("node_modules/postern/dist/THIRD-PARTY-LICENSES.txt")).toMatch(/^hono /m);
    const [, schema] = /\$schema=(.*)/.exec(folder.read("specs/notes.yaml"));
    expect(JSON.parse(folder.read(join("specs", schema))).title).toBe("Postern spec file");

    // What Wrangler would upload, and nothing else, must be a working Worker.
    expect(await npx("wrangler", "deploy", "--dry-run", "--outdir", "out")).not.toContain("WARNING");
    const out = folder.path("out");
    const uploaded = readdirSync(out, { recursive: true, withFileTypes: true }).filter(({ name }) =>
      /\.(?:js|txt)$/.test(name),
    );
    const paths = [
      "index.js",
      ...uploaded.map(({ parentPath, name }) => relative(out, join(parentPath, name))),
    ];
    const files = new Map(paths.map((path) => [path, readFileSync(join(out, path), "utf8")]));
    const { url, miniflare } = await startRuntime({ files, vars: { POSTERN_KEY: OWNER_KEY } });
    onTestFinished(() => miniflare.dispose());
    const client = await connect(`${url}/notes`, { key: OWNER_KEY });
    expect((await client.call("listNotes")).text).toBe(`["a note"]`);
    await client.close();

    await npx("postern", "init", "--env", "staging");
    expect(await npx("wrangler", "deploy", "--dry-run", "--env", "staging")).toMatch(
      /env\.LIMITER[^]*"staging"/,
    );
  },
);
