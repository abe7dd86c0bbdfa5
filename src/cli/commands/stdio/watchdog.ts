import { type ChildProcess, spawn } from "node:child_process";
import { subscribe } from "node:diagnostics_channel";
import { basename, join } from "node:path";
import { PACKAGE_DIR } from "../../../compiler/package.ts";

/**
 * A client may kill its server outright, and no exit handler then runs. workerd would go on listening, with the
 * real secrets. Miniflare does not give its process, so it is found as it starts.
 */
export function watchWorkerd(): void {
  subscribe("child_process", (message) => {
    const { process: child } = message as { process: ChildProcess };
    child.once("spawn", () => {
      if (!basename(child.spawnfile).startsWith("workerd")) return;
      const args = [join(PACKAGE_DIR, "bin/watchdog.js"), String(child.pid)];
      const watchdog = spawn(process.execPath, args, {
        stdio: ["pipe", "ignore", "ignore"],
        detached: true,
        windowsHide: true,
      });
      child.once("exit", () => watchdog.kill());
    });
  });
}
