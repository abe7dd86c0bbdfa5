import { execFileSync } from "node:child_process";
import { cpSync, existsSync, globSync, readFileSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { PACKAGE_DIR } from "../../src/compiler/package.ts";
import { launch } from "../cli/support.ts";

const run = (cwd, command, ...args) => execFileSync(command, args, { cwd, encoding: "utf8", stdio: "pipe" });

/** Makes `dir` a repository of the files as they are, and packs it. The checkout's own dist/ is left alone. */
export function packCheckout(dir) {
  const files = run(PACKAGE_DIR, "git", "ls-files", "-z", "--cached", "--others", "--exclude-standard");
  for (const file of files.split("\0")) {
    if (file && existsSync(join(PACKAGE_DIR, file))) cpSync(join(PACKAGE_DIR, file), join(dir, file));
  }
  run(dir, "git", "init");
  run(dir, "git", "add", ".");
  run(dir, "git", "-c", "user.name=test", "-c", "user.email=test@example.com", "commit", "-m", "Copy");
  symlinkSync(join(PACKAGE_DIR, "node_modules"), join(dir, "node_modules"));
  return { tarball: join(dir, run(dir, "npm", "pack", "--silent").trim()), git: `git+${pathToFileURL(dir)}` };
}

/** npm put the checkout's programs on the path, and they must not stand in for the installed ones. */
const env = {
  PATH: process.env.PATH.split(":")
    .filter((folder) => !folder.endsWith("node_modules/.bin"))
    .join(":"),
};

/** Each gives what the command printed, and throws if it failed. */
export function commandsIn({ dir }) {
  async function succeed(command, ...args) {
    const { code, stdout, stderr } = await launch(command, args, { cwd: dir, env }).ended;
    if (code !== 0) throw new Error(`${command} ${args.join(" ")} failed:\n${stdout}${stderr}`);
    return stdout + stderr;
  }
  return {
    install: (...args) => succeed("npm", "install", "--no-audit", "--no-fund", "--prefer-offline", ...args),
    npx: (...args) => succeed("npx", "--no", "--", ...args),
  };
}

/** The modules that `wrangler deploy --dry-run` left in its `--outdir`. */
export function uploadedFiles(out) {
  const paths = ["index.js", ...globSync("**/*.{js,txt}", { cwd: out })];
  return new Map(paths.map((path) => [path, readFileSync(join(out, path), "utf8")]));
}
