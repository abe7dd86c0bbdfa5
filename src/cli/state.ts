import { rmSync, writeFileSync } from "node:fs";
import { scratchPath, textIfExists } from "./files.ts";

function isRunning(pid: number): boolean {
  try {
    return pid > 0 && process.kill(pid, 0);
  } catch {
    return false;
  }
}

/**
 * A folder in which Durable Objects and KV outlast this process, unless another one is using it: an object
 * that ran in two runtimes at once could admit a call, or spend a confirmation, twice.
 */
export function claimState(projectDir: string, name: string): string | undefined {
  const folder = scratchPath(projectDir, `${name}-state`);
  const lock = `${folder}.pid`;
  const holder = textIfExists(lock);
  if (holder && !isRunning(Number(holder))) rmSync(lock, { force: true });
  try {
    writeFileSync(lock, String(process.pid), { flag: "wx" });
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code === "EEXIST") return undefined;
    throw error;
  }
  process.on("exit", () => rmSync(lock, { force: true }));
  return folder;
}
