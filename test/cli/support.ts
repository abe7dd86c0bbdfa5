import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, readFileSync, rmSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { onTestFinished, vi } from "vitest";
import { PACKAGE_DIR } from "../../src/compiler/package.ts";
import { openapi, writeProject } from "../support/project.ts";
import { startUpstream } from "../support/upstream.ts";

export const BIN = join(PACKAGE_DIR, "bin/postern.js");
export const POLLING = { timeout: 50_000, interval: 100 };

/** What the shell that runs the tests has set must not reach them. */
const cleanEnv = Object.fromEntries(
  Object.entries(process.env).filter(
    ([name]) => !/^(?:POSTERN_|CLOUDFLARE_ENV$|npm_lifecycle_|FORCE_COLOR)/.test(name),
  ),
);

/** A process whose output gathers in `stdout` and `stderr`. It ends with the test at the latest. */
export function launch(command, args, { cwd = undefined, env = {}, input = "" } = {}) {
  const quiet = { WRANGLER_SEND_METRICS: "false", CLOUDFLARE_CF_FETCH_ENABLED: "false" };
  const child = spawn(command, args, { cwd, env: { ...cleanEnv, ...quiet, ...env } });
  const run = {
    stdout: "",
    stderr: "",
    ended: once(child, "close").then(([code]) => ({ code, stdout: run.stdout, stderr: run.stderr })),
    stop: (signal = "SIGTERM") => (child.kill(signal), run.ended),
    /** Waits for `pattern` on either stream. */
    sees: (pattern) =>
      vi.waitFor(() => {
        const match = pattern.exec(run.stdout + run.stderr);
        if (!match) throw new Error(`No ${pattern} in:\n${run.stdout}${run.stderr}`);
        return match;
      }, POLLING),
  };
  for (const name of ["stdout", "stderr"])
    child[name].setEncoding("utf8").on("data", (text) => (run[name] += text));
  child.stdin.on("error", () => {}).end(input);
  onTestFinished(() => run.stop());
  return run;
}

/** A project folder for one test, and the built CLI run inside it. */
export function project(files = {}) {
  const { dir, remove } = writeProject(files);
  onTestFinished(remove);
  const start = (args, { bin = BIN, ...options } = {}) =>
    launch(process.execPath, [bin, ...args], { cwd: dir, ...options });
  return {
    dir,
    path: (file) => join(dir, file),
    read: (file) => readFileSync(join(dir, file), "utf8"),
    start,
    run: (args, options = {}) => start(args, options).ended,
    async json(args, options = {}) {
      const { stdout, stderr } = await start([...args, "--json"], options).ended;
      if (!stdout) throw new Error(stderr);
      return JSON.parse(stdout);
    },
    async dev(args = [], options = {}) {
      const run = start(["dev", "--port", "0", ...args], options);
      const [, url, key] = await run.sees(/(http:\/\/127\.0\.0\.1:\d+)\/[^]*^Key: (\w+)[^]*claude mcp add/m);
      return Object.assign(run, { url, key });
    },
  };
}

/** Makes `npm run` in `dir` find the Postern in `packageDir`, and this checkout's Wrangler. */
export function linkPostern(dir, packageDir = PACKAGE_DIR) {
  const modules = join(dir, "node_modules");
  rmSync(modules, { recursive: true, force: true });
  mkdirSync(join(modules, ".bin"), { recursive: true });
  symlinkSync(packageDir, join(modules, "postern"));
  symlinkSync(join(packageDir, "bin/postern.js"), join(modules, ".bin/postern"));
  symlinkSync(join(PACKAGE_DIR, "node_modules/.bin/wrangler"), join(modules, ".bin/wrangler"));
}

export const dryDeploy = (cwd, ...args) =>
  launch("npm", ["run", "deploy", "--", "--dry-run", ...args], { cwd }).ended;

export async function upstream(answer = undefined) {
  const server = await startUpstream(answer);
  onTestFinished(() => server.close());
  return server;
}

const ok = { 200: { description: "OK" } };

export const operation = (operationId, rest = {}) => ({ operationId, responses: ok, ...rest });

export const notesApi = (url, rest = {}) =>
  openapi(
    url,
    {
      "/notes": {
        get: operation("listNotes", { tags: ["notes"] }),
        post: operation("addNote", { tags: ["notes"] }),
      },
      "/users": { get: operation("listUsers", { tags: ["users"] }) },
    },
    rest,
  );

/** Two hand-written tools: one reads with a secret, and one is guarded. */
export const notesSpec = ({ url, host }) => `specVersion: 1
secrets:
  - { name: NOTES_KEY, hosts: ["${host}"] }
tools:
  - name: get_note
    description: One note.
    input: { type: object, properties: { id: { type: number } }, required: [id] }
    http:
      url: ${url}/notes/{{input.id}}
      headers: { X-Key: "{{secrets.NOTES_KEY}}" }
  - name: erase
    description: Erase all notes.
    confirm: true
    http: { method: DELETE, url: "${url}/notes" }
`;
