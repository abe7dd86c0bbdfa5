import { execFileSync } from "node:child_process";
import { existsSync, mkdirSync, mkdtempSync, renameSync, rmSync } from "node:fs";
import { join } from "node:path";

const CHECKOUT = join(import.meta.dirname, "../..");

/** The folder of a past release, built from git history with the packages that it locked. Kept under `.cache/`. */
export function buildRelease(commit) {
  const folder = join(CHECKOUT, ".cache", `release-${commit}`);
  if (existsSync(folder)) return folder;

  mkdirSync(join(CHECKOUT, ".cache"), { recursive: true });
  const draft = mkdtempSync(`${folder}-`);
  const run = (cwd, command, ...args) => execFileSync(command, args, { cwd, stdio: "pipe" });
  try {
    run(CHECKOUT, "git", "archive", "--output", join(draft, "source.tar"), commit);
    run(draft, "tar", "-xf", "source.tar");
    run(
      draft,
      "npm",
      "ci",
      "--include=dev",
      "--ignore-scripts",
      "--no-audit",
      "--no-fund",
      "--prefer-offline",
    );
    run(draft, process.execPath, "scripts/build.js");
    if (!existsSync(folder)) renameSync(draft, folder);
  } finally {
    rmSync(draft, { recursive: true, force: true });
  }
  return folder;
}
