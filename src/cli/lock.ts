import { rmSync, writeFileSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { CliError } from "./error.ts";
import { scratchPath, textIfExists } from "./files.ts";

const WAIT_MS = 60_000;

function isRunning(pid: number): boolean {
  try {
    return pid > 0 && process.kill(pid, 0);
  } catch {
    return false;
  }
}

/** Takes the project's lock of this name until the process ends, unless another process has it. */
export function tryLock(projectDir: string, name: string): boolean {
  const path = scratchPath(projectDir, `${name}.pid`);
  const holder = textIfExists(path);
  // In a container, a process that was killed may have had this one's id.
  const isStale = holder && (Number(holder) === process.pid || !isRunning(Number(holder)));
  if (isStale && textIfExists(path) === holder) rmSync(path, { force: true });
  try {
    writeFileSync(path, String(process.pid), { flag: "wx" });
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code === "EEXIST") return false;
    throw error;
  }
  process.on("exit", () => rmSync(path, { force: true }));
  return true;
}

export async function lock(projectDir: string, name: string): Promise<void> {
  for (const deadline = Date.now() + WAIT_MS; !tryLock(projectDir, name); await sleep(50)) {
    if (Date.now() > deadline)
      throw new CliError(
        `Another "postern ${name}" is still running here. If none is, delete .postern/${name}.pid.`,
      );
  }
}
