// Runs a command of this checkout after doing its set-up: a Node that Wrangler accepts, the locked
// packages as that Node installs them, and a fresh dist/. Plain JavaScript, so that an old Node runs it.
import { spawn, spawnSync } from "node:child_process";
import { createHash } from "node:crypto";
import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { delimiter, join } from "node:path";
import { fileURLToPath } from "node:url";
import { endWithParent } from "../bin/end-with-parent.js";
import { nodeIsRecent } from "../bin/node-version.js";

const root = fileURLToPath(new URL("..", import.meta.url));
const shell = process.platform === "win32";
const env = { CLOUDFLARE_CF_FETCH_ENABLED: "false", WRANGLER_SEND_METRICS: "false", ...process.env };
const putOnPath = (folder) => (env.PATH = join(root, folder) + delimiter + process.env.PATH);

/** Set-up prints to stderr, so that a command's own output can be piped. */
function setUp(advice, command, ...args) {
  if (spawnSync(command, args, { cwd: root, env, shell, stdio: ["ignore", 2, 2] }).status === 0) return;
  console.error(advice);
  process.exit(1);
}

/** An install under an old Node skips native packages, and leaves another record of what it installed. */
function installFingerprint() {
  const hash = createHash("sha256");
  for (const file of ["package-lock.json", "node_modules/.package-lock.json"]) {
    if (existsSync(join(root, file))) hash.update(readFileSync(join(root, file)));
  }
  return hash.digest("hex");
}

if (!nodeIsRecent) {
  if (!existsSync(join(root, ".node/bin/node"))) {
    const advice = `Postern needs Node 22.19 or later and found ${process.version}. Install one from https://nodejs.org, or install micromamba and run this again.`;
    setUp(
      advice,
      "micromamba",
      "create",
      "-y",
      "-q",
      "-p",
      join(root, ".node"),
      "-c",
      "conda-forge",
      "nodejs=24",
    );
  }
  process.env.PATH = putOnPath(".node/bin");
}
putOnPath("node_modules/.bin");

const stamp = join(root, "node_modules/.postern-install");
if (!existsSync(stamp) || readFileSync(stamp, "utf8") !== installFingerprint()) {
  setUp(
    "Could not install the packages.",
    "npm",
    "ci",
    "--include=dev",
    "--ignore-scripts",
    "--no-audit",
    "--no-fund",
  );
  writeFileSync(stamp, installFingerprint());
}
setUp("Could not build dist/.", "node", "scripts/build.js", "--if-stale");

const [command, ...args] = process.argv.slice(2);
const child = spawn(command, args, { env, shell, stdio: "inherit" });
for (const signal of ["SIGINT", "SIGTERM", "SIGHUP"]) process.on(signal, () => child.kill(signal));
endWithParent();
child.on("exit", (code) => process.exit(code ?? 1));
