import { randomUUID } from "node:crypto";
import { existsSync, mkdirSync, readFileSync, renameSync, rmSync, statSync, writeFileSync } from "node:fs";
import { dirname, join, relative, resolve } from "node:path";
import { PACKAGE_DIR } from "./package.ts";
import { type Bundle, bundle } from "./bundle.ts";

interface Cached {
  modules: Bundle["modules"];
  /** Of every file that decided the bundle, by its path from Postern's folder. */
  stamps: [path: string, stamp: string][];
}

const ENTRY = "dist/library/worker.js";
const CACHE_FILE = join(PACKAGE_DIR, "node_modules/.cache/postern/worker.json");
const PACKAGE_NAME = /^(?:@[^/]+\/)?[\w-][\w.-]*(?=\/|$)/;

/** The code of Postern's own Worker. It is bundled again once a file in it is patched, or a package replaced. */
export function workerCode(): Bundle["modules"] {
  const cached = readCache();
  if (cached) return cached;

  const startedAt = Date.now();
  const { modules, inputs } = bundle({ entryPoints: [ENTRY] });
  const paths = decidingFiles(inputs);
  const stamps = paths.map((path): [string, string] => [path, stampOf(path)]);
  // A file that changed meanwhile may have been read as it was before.
  if (paths.every((path) => (statOf(path)?.ctimeMs ?? 0) < startedAt)) writeCache({ modules, stamps });
  return modules;
}

const statOf = (path: string) => statSync(resolve(PACKAGE_DIR, path), { throwIfNoEntry: false });

/** Package managers set a file's `mtime` as they like, but cannot set its `ctime`. */
function stampOf(path: string): string {
  const stats = statOf(path);
  return stats ? `${stats.ino} ${stats.size} ${stats.ctimeMs}` : "absent";
}

function decidingFiles(inputs: Bundle["inputs"]): string[] {
  const lookUps = Object.entries(inputs).flatMap(([path, { imports }]) =>
    imports.flatMap(({ original = "" }) => {
      const [name] = PACKAGE_NAME.exec(original) ?? [];
      return name ? [...manifestsTried(name, dirname(resolve(PACKAGE_DIR, path)))] : [];
    }),
  );
  return [...new Set([...Object.keys(inputs), ...lookUps, ...manifestsTried("esbuild", PACKAGE_DIR)])];
}

/** Where a package is looked for, up to where it is found. An override may install another copy on the way. */
function* manifestsTried(name: string, folder: string): Generator<string> {
  const manifest = join(folder, "node_modules", name, "package.json");
  yield relative(PACKAGE_DIR, manifest);
  if (!existsSync(manifest) && folder !== dirname(folder)) yield* manifestsTried(name, dirname(folder));
}

function readCache(): Bundle["modules"] | undefined {
  try {
    const { modules, stamps } = JSON.parse(readFileSync(CACHE_FILE, "utf8")) as Cached;
    return stamps.every(([path, stamp]) => stampOf(path) === stamp) ? modules : undefined;
  } catch {
    return undefined;
  }
}

/** Renamed into place, so that builds running at once never read half a file. */
function writeCache(cached: Cached): void {
  const draft = `${CACHE_FILE}.${randomUUID()}`;
  try {
    mkdirSync(dirname(CACHE_FILE), { recursive: true });
    writeFileSync(draft, JSON.stringify(cached));
    renameSync(draft, CACHE_FILE);
  } catch {
    // Where node_modules is read-only, each build bundles anew.
    if (existsSync(draft)) rmSync(draft);
  }
}
