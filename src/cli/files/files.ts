import {
  appendFileSync,
  existsSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  realpathSync,
  rmSync,
  writeFileSync,
} from "node:fs";
import { basename, dirname, join, relative, sep } from "node:path";
import { readProjectFile } from "../../compiler/source/read.ts";
import { CliError } from "../terminal/error.ts";

export function textIfExists(path: string): string | undefined {
  try {
    return readFileSync(path, "utf8");
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code === "ENOENT") return undefined;
    throw error;
  }
}

/** Reads a file that the user named, which may be outside the project. */
export function readUserFile(path: string): string {
  const real = existsSync(path) ? realpathSync(path) : path;
  const read = readProjectFile(dirname(real), basename(real));
  if ("failure" in read) throw new CliError(`${path} ${read.failure}.`);
  return read.text;
}

export function writeFiles(folder: string, files: Iterable<[string, string | Uint8Array]>): void {
  for (const [file, text] of files) {
    mkdirSync(dirname(join(folder, file)), { recursive: true });
    writeFileSync(join(folder, file), text);
  }
}

/** The files at any depth of `folder`, by their paths from `root`. */
export function filesUnder(root: string, folder: string): string[] {
  if (!existsSync(join(root, folder))) return [];
  return readdirSync(join(root, folder), { recursive: true, withFileTypes: true })
    .filter((entry) => !entry.isDirectory())
    .map(({ parentPath, name }) => relative(root, join(parentPath, name)).replaceAll(sep, "/"));
}

/** Removes the files in `folder` that are not among `kept`. */
export function removeOtherFiles(folder: string, kept: Map<string, string | Uint8Array>): void {
  for (const file of filesUnder(folder, ".")) if (!kept.has(file)) rmSync(join(folder, file));
}

/** Keeps the file's line endings, and starts on a new line. */
export function appendLines(path: string, lines: string[]): void {
  const before = textIfExists(path) ?? "";
  const added = `${before === "" || before.endsWith("\n") ? "" : "\n"}${lines.join("\n")}\n`;
  appendFileSync(path, before.includes("\r\n") ? added.replaceAll("\n", "\r\n") : added);
}

/** Adds the patterns that `.gitignore` lacks, and says whether there were any. */
export function gitIgnore(projectDir: string, patterns: string[]): boolean {
  const path = join(projectDir, ".gitignore");
  const present = (textIfExists(path) ?? "").split("\n").map((line) => line.trim());
  const missing = patterns.filter((pattern) => !present.includes(pattern));
  if (missing.length > 0) appendLines(path, missing);
  return missing.length > 0;
}

/** A path under `.postern/`, which holds only generated files, and which git ignores. */
export function scratchPath(projectDir: string, name: string): string {
  writeFiles(projectDir, [[".postern/.gitignore", "*\n"]]);
  return join(projectDir, ".postern", name);
}
