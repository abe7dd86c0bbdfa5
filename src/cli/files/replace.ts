import {
  chmodSync,
  existsSync,
  mkdirSync,
  realpathSync,
  renameSync,
  rmSync,
  statSync,
  writeFileSync,
} from "node:fs";
import { constants } from "node:os";
import { basename, dirname, join } from "node:path";
import { writeFiles } from "./files.ts";

/** A file's text, or all the files of a folder. A folder with none is removed. */
export type Content = string | Map<string, string>;

const SIGNALS = ["SIGINT", "SIGTERM", "SIGHUP"] as const;
const exit = (signal: (typeof SIGNALS)[number]) => process.exit(128 + constants.signals[signal]);

/** Writes all of these or none. Each goes to a temporary name first, and then they are renamed in order. */
export function replaceFiles(entries: [path: string, content: Content][]): void {
  // Node runs a handler only between tasks, so with one in place a signal waits for this function to end.
  for (const signal of SIGNALS) if (process.listenerCount(signal) === 0) process.on(signal, exit);

  const moves = entries.map(([written, content]) => {
    const path = existsSync(written) ? realpathSync(written) : written;
    const beside = (suffix: string) => join(dirname(path), `.${basename(path)}.${suffix}`);
    return { path, content, staged: beside("new"), retired: beside("old") };
  });
  const cleanUp = () => {
    for (const path of moves.flatMap(({ staged, retired }) => [staged, retired]))
      rmSync(path, { recursive: true, force: true });
  };

  // A killed process may have left temporary files.
  cleanUp();
  try {
    for (const { path, content, staged } of moves) {
      mkdirSync(dirname(path), { recursive: true });
      if (typeof content === "string") writeFileSync(staged, content);
      else writeFiles(staged, content);
      if (existsSync(path) && existsSync(staged)) chmodSync(staged, statSync(path).mode);
    }
    for (const { path, content, staged, retired } of moves) {
      const isStaged = existsSync(staged);
      // A rename replaces a file, but not a folder.
      if (typeof content !== "string" && existsSync(path)) renameSync(path, retired);
      if (isStaged) renameSync(staged, path);
    }
  } catch (error) {
    for (const { path, retired } of moves)
      if (existsSync(retired) && !existsSync(path)) renameSync(retired, path);
    throw error;
  } finally {
    cleanUp();
  }
}
