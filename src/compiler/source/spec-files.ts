import { existsSync, readdirSync, statSync } from "node:fs";
import { basename, extname, join } from "node:path";

/**
 * The files directly in `specs/`, relative to the project. Dot files, such as editors' backups, are skipped.
 */
export function specFilesOf(projectDir: string): string[] {
  const folder = join(projectDir, "specs");
  const names = existsSync(folder) ? readdirSync(folder).sort() : [];
  const isFolder = (name: string) => statSync(join(folder, name), { throwIfNoEntry: false })?.isDirectory();
  return names
    .filter((name) => /^[^.].*\.(?:ya?ml|json)$/i.test(name) && !isFolder(name))
    .map((name) => `specs/${name}`);
}

export const SERVER_NAME = /^[A-Za-z0-9][A-Za-z0-9_.-]{0,63}$/;

export const serverNameOf = (file: string): string => basename(file, extname(file));
