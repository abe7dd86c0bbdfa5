import { existsSync } from "node:fs";
import { basename, dirname, join, resolve } from "node:path";
import type { Unstable_Config as Config } from "wrangler";
import { CliError } from "../terminal/error.ts";

/** Finds and reads a project's Wrangler config. Wrangler takes a while to load, so it is imported on demand. */

/** In Wrangler's order. It looks for each in every folder up to the root before it tries the next. */
export const CONFIG_FILES = ["wrangler.json", "wrangler.jsonc", "wrangler.toml"];

export const configFileOf = (projectDir: string): string | undefined =>
  CONFIG_FILES.find((file) => existsSync(join(projectDir, file)));

/** The config of a folder above that Wrangler would take in place of the project's `file`. */
export function shadowingConfig(projectDir: string, file: string): string | undefined {
  const folders = [resolve(projectDir)];
  for (let folder = resolve(projectDir); folder !== dirname(folder); folder = dirname(folder))
    folders.push(dirname(folder));
  return CONFIG_FILES.slice(0, CONFIG_FILES.indexOf(file))
    .flatMap((name) => folders.map((folder) => join(folder, name)))
    .find(existsSync);
}

export function shadowWarnings(projectDir: string, file: string): string[] {
  const other = shadowingConfig(projectDir, file);
  return other
    ? [`Wrangler prefers ${other} to this project's ${file}. Give each wrangler command "--config ${file}".`]
    : [];
}

/** The config of one environment, with inherited keys filled in. `env` is empty for the top level. */
export async function readConfig(path: string, env = ""): Promise<Config> {
  const wrangler = await import("wrangler");
  let config: Config;
  try {
    config = wrangler.unstable_readConfig({ config: path, env }, { hideWarnings: true });
  } catch (error) {
    const { message, location } = error as Error & { location?: { line: number } };
    throw new CliError(`${basename(path)}${location ? `:${location.line}` : ""} cannot be read: ${message}`);
  }
  // Where a file has no environment at all, Wrangler would answer with production's values.
  if (env && !config.definedEnvironments?.includes(env))
    throw new CliError(
      `${basename(path)} has no environment "${env}". Add it with "postern init --env ${env}".`,
    );
  return config;
}
