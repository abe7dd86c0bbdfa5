// What the lint rules know of the imports in src/. Paths start at src/, and use forward slashes.
import { existsSync, globSync, readFileSync } from "node:fs";
import { join, posix, relative, sep } from "node:path";

/** The entry that stands for a folder's own files, which count as one more sibling of its subfolders. */
export const OWN_FILES = ".";

const RELATIVE_IMPORT = /\b(?:from|import)\s*\(?\s*["'](\.\.?\/[^"']+)["']/g;

export const sourceDirOf = ({ cwd }) => join(cwd, "src");

/**
 * The folder in which an import crosses from one entry to another. From `a/b/x.ts` to `a/c/d/y.ts` is
 * `{ folder: "a", from: "b", to: "c" }`. Undefined for two files of one folder.
 */
function crossingOf(file, specifier) {
  const target = posix.join(posix.dirname(file), specifier);
  const [from, to] = [file, target].map((path) => [...path.split("/").slice(0, -1), OWN_FILES]);
  const depth = from.findIndex((name, index) => name !== to[index]);
  if (depth === -1) return undefined;
  return { folder: from.slice(0, depth).join("/"), from: from[depth], to: to[depth], file, target };
}

/** A rule's visitor. Calls `check` for each import of the linted file that crosses folders. */
export function visitCrossings(context, check) {
  const file = relative(sourceDirOf(context), context.filename).replaceAll(sep, "/");
  const visit = ({ source }) => {
    const isRelative = typeof source?.value === "string" && source.value.startsWith(".");
    const crossing = isRelative && crossingOf(file, source.value);
    if (crossing) check(crossing, source);
  };
  return {
    ImportDeclaration: visit,
    ImportExpression: visit,
    ExportAllDeclaration: visit,
    ExportNamedDeclaration: visit,
    TSImportType: visit,
  };
}

/** Every import in src/ that crosses folders. Found in the text, since a rule gets the syntax tree of one file only. */
export function readCrossings(sourceDir) {
  return globSync("**/*.{ts,tsx}", { cwd: sourceDir })
    .sort()
    .flatMap((file) =>
      [...readFileSync(join(sourceDir, file), "utf8").matchAll(RELATIVE_IMPORT)].flatMap(
        ([, specifier]) => crossingOf(file.replaceAll(sep, "/"), specifier) ?? [],
      ),
    )
    .filter(({ target }) => existsSync(join(sourceDir, target)));
}
