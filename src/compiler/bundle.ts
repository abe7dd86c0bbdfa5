import { createRequire } from "node:module";
import { basename } from "node:path";
import type { BuildOptions, Metafile } from "esbuild";
import { PACKAGE_DIR } from "./package.ts";
import { CATALOG_MODULE } from "./catalog-module.ts";

export interface Bundle {
  /** Each module's name and code, starting with `index.js`. */
  modules: [string, string][];
  /** The files that were read, by their paths from Postern's folder. */
  inputs: Metafile["inputs"];
}

/** Joins a Worker's entry, Postern and the libraries as they are installed. The catalog stays outside. */
export function bundle(entry: Pick<BuildOptions, "entryPoints" | "stdin">): Bundle {
  // Loaded here, because most builds find the bundle in the cache.
  const { buildSync } = createRequire(import.meta.url)("esbuild") as typeof import("esbuild");
  const { outputFiles, metafile } = buildSync({
    ...entry,
    absWorkingDir: PACKAGE_DIR,
    outdir: "worker",
    entryNames: "index",
    bundle: true,
    // Splitting keeps what is imported on demand out of start-up.
    splitting: true,
    format: "esm",
    target: "esnext",
    conditions: ["workerd", "worker"],
    external: ["cloudflare:*", "node:*", `./${CATALOG_MODULE}`],
    // A tsconfig.json in a folder above is the user's, and is not meant for this code.
    tsconfigRaw: {},
    minify: true,
    metafile: true,
    write: false,
    logLevel: "silent",
  });
  const modules = outputFiles.map(({ path, text }): [string, string] => [basename(path), text]);
  modules.sort(([a], [b]) => Number(b === "index.js") - Number(a === "index.js"));
  return { modules, inputs: metafile.inputs };
}
