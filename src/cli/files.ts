import { appendFileSync, existsSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";

export const textIfExists = (path: string): string | undefined =>
  existsSync(path) ? readFileSync(path, "utf8") : undefined;

export function writeFiles(folder: string, files: Iterable<[string, string]>): void {
  for (const [file, text] of files) {
    mkdirSync(dirname(join(folder, file)), { recursive: true });
    writeFileSync(join(folder, file), text);
  }
}

/** In the file's own line endings, and never onto the end of its last line. `mode` is for a new file. */
export function appendLines(path: string, lines: string[], mode?: number): void {
  const before = textIfExists(path) ?? "";
  const added = `${before === "" || before.endsWith("\n") ? "" : "\n"}${lines.join("\n")}\n`;
  appendFileSync(path, before.includes("\r\n") ? added.replaceAll("\n", "\r\n") : added, { mode });
}

/** Adds the patterns that `.gitignore` lacks, and says whether there were any. */
export function gitIgnore(projectDir: string, patterns: string[]): boolean {
  const path = join(projectDir, ".gitignore");
  const present = (textIfExists(path) ?? "").split("\n").map((line) => line.trim());
  const missing = patterns.filter((pattern) => !present.includes(pattern));
  if (missing.length > 0) appendLines(path, missing);
  return missing.length > 0;
}

/** A path under `.postern/`, which holds only what can be made again, and which git ignores. */
export function scratchPath(projectDir: string, name: string): string {
  writeFiles(projectDir, [[".postern/.gitignore", "*\n"]]);
  return join(projectDir, ".postern", name);
}
