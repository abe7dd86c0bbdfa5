// Runs a command of this checkout after doing its set-up: a Node that Wrangler accepts, the locked
// packages as that Node installs them, and a fresh dist/. Plain JavaScript, so that an old Node runs it.
import { spawn, spawnSync } from "node:child_process";
import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { fileURLToPath } from "node:url";
import { endWithParent } from "../bin/end-with-parent.js";
import { nodeIsRecent } from "../bin/node-version.js";
import { isInstalled, markInstalled } from "./install-stamp.js";

const root = fileURLToPath(new URL("..", import.meta.url));
const shell = process.platform === "win32";
const env = { CLOUDFLARE_CF_FETCH_ENABLED: "false", WRANGLER_SEND_METRICS: "false", ...process.env };
const putOnPath = (folder) => (env.PATH = join(root, folder) + delimiter + (env.PATH ?? process.env.PATH));

/** Set-up prints to stderr, so that a command's own output can be piped. */
function setUp(advice, words, ...more) {
  const [command, ...args] = [...words.split(" "), ...more];
  if (spawnSync(command, args, { cwd: root, env, shell, stdio: ["ignore", 2, 2] }).status === 0) return;
  console.error(advice);
  process.exit(1);
}

if (!nodeIsRecent) {
  const prefix = join(root, ".node");
  const advice = `Postern needs Node 22.19 or later and found ${process.version}. Install one from https://nodejs.org, or install micromamba and run this again.`;
  if (!existsSync(join(prefix, "bin/node")))
    setUp(advice, "micromamba create -y -q -c conda-forge nodejs=24 -p", prefix);
  putOnPath(".node/bin");
}
putOnPath("node_modules/.bin");

if (!isInstalled()) {
  setUp("Could not install the packages.", "npm ci --include=dev --ignore-scripts --no-audit --no-fund");
  markInstalled();
}
setUp("Could not build dist/.", "node scripts/build.js --if-stale");

const [command, ...args] = process.argv.slice(2);
const child = spawn(command, args, { env, shell, stdio: "inherit" });
for (const signal of ["SIGINT", "SIGTERM", "SIGHUP"]) process.on(signal, () => child.kill(signal));
endWithParent();
child.on("exit", (code) => process.exit(code ?? 1));
