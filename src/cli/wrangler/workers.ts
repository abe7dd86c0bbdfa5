import { dirname, resolve } from "node:path";
import type { Unstable_Config as Config } from "wrangler";
import { readConfig } from "./read.ts";
import { WORKER_MAIN } from "./template.ts";

/** An environment of a Wrangler config whose Worker runs Postern. */
export interface PosternWorker {
  /** Empty for the top level. */
  env: string;
  config: Config;
  /** The Worker is the user's own, which calls `createPostern` and which Wrangler bundles. */
  isLibrary: boolean;
}

export async function posternWorkersIn(file: string): Promise<PosternWorker[]> {
  const top = await readConfig(file);
  const workers: PosternWorker[] = [];
  for (const env of ["", ...(top.definedEnvironments ?? [])]) {
    const config = env ? await readConfig(file, env) : top;
    const isLibrary = config.main !== resolve(dirname(file), WORKER_MAIN);
    if (!isLibrary || (config.main && (await importsPostern(config.main))))
      workers.push({ env, config, isLibrary });
  }
  return workers;
}

async function importsPostern(main: string): Promise<boolean> {
  const { build } = await import("esbuild");
  let isImported = false;
  const noteImport = () => {
    isImported = true;
    return { external: true };
  };
  // Errors are for Wrangler to report. One is expected: a first build has not written the catalog module yet.
  await build({
    entryPoints: [main],
    bundle: true,
    format: "esm",
    packages: "external",
    write: false,
    logLevel: "silent",
    plugins: [{ name: "postern", setup: ({ onResolve }) => onResolve({ filter: /^postern$/ }, noteImport) }],
  }).catch(() => {});
  return isImported;
}
