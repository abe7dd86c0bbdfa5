import { rmSync, writeFileSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { CliError } from "../terminal/error.ts";
import { scratchPath, textIfExists } from "./files.ts";

const WAIT_MS = 60_000;

export function isRunning(pid: number): boolean {
  try {
    return pid > 0 && process.kill(pid, 0);
  } catch {
    return false;
  }
}

/**
 * Takes the project's lock of this name, unless another process has it. It is held until the process ends, or
 * until the function that is returned is called.
 */
export function tryLock(projectDir: string, name: string): (() => void) | undefined {
  const path = scratchPath(projectDir, `${name}.pid`);
  const holder = textIfExists(path);
  // In a container, a process that was killed may have had this one's id.
  const isStale = holder && (Number(holder) === process.pid || !isRunning(Number(holder)));
  if (isStale && textIfExists(path) === holder) rmSync(path, { force: true });
  try {
    writeFileSync(path, String(process.pid), { flag: "wx" });
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code === "EEXIST") return undefined;
    throw error;
  }
  const release = () => {
    process.off("exit", release);
    rmSync(path, { force: true });
  };
  process.on("exit", release);
  return release;
}

export async function lock(projectDir: string, name: string): Promise<() => void> {
  for (const deadline = Date.now() + WAIT_MS; ; await sleep(50)) {
    const release = tryLock(projectDir, name);
    if (release) return release;
    if (Date.now() > deadline)
      throw new CliError(
        `Another "postern ${name}" is still running here. If none is, delete .postern/${name}.pid.`,
      );
  }
}
