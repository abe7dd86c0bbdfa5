import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { basename, join } from "node:path";
import { CliError } from "../terminal/error.ts";
import { readUserFile } from "../files/files.ts";
import { replaceFiles } from "../files/replace.ts";
import { environmentConfig, wranglerConfig } from "./template.ts";
import { type MissingConfig, missingConfig } from "./missing.ts";
import { readConfig } from "./read.ts";
import { tomlValue, addToToml } from "./toml.ts";

/** Wrangler reads and edits only files, so it is given a copy. */
async function withCopy<T>(name: string, text: string, work: (path: string) => Promise<T>): Promise<T> {
  const folder = mkdtempSync(join(tmpdir(), "postern-"));
  try {
    writeFileSync(join(folder, name), text);
    return await work(join(folder, name));
  } finally {
    rmSync(folder, { recursive: true });
  }
}

/** A new project's config, as TOML or JSON according to the extension of `file`. */
export async function newConfig(file: string, workerName: string): Promise<string> {
  const toml = wranglerConfig(workerName);
  if (file.endsWith(".toml")) return toml;
  const { experimental_readRawConfig: readRaw } = await import("wrangler");
  const fields = await withCopy("wrangler.toml", toml, async (config) => readRaw({ config }).rawConfig);
  return `${JSON.stringify(fields, null, 2)}\n`;
}

/** Adds `env` and all that the Worker needs, where they are missing. Says whether it added anything. */
export async function completeConfig(path: string, env: string | undefined): Promise<boolean> {
  const { definedEnvironments = [] } = await readConfig(path);
  const newEnv = env !== undefined && !definedEnvironments.includes(env) ? env : undefined;
  const needs = await missingConfig(path);
  if (needs.length === 0 && !newEnv) return false;

  const before = readUserFile(path);
  const after = await withCopy(
    basename(path),
    `${before.replaceAll("\r\n", "\n").trimEnd()}\n`,
    async (copy) => {
      try {
        for (const need of needs) await addMissing(copy, need);
        if (newEnv) await addEnvironment(copy, newEnv);
        if ((await missingConfig(copy)).length === 0) return readFileSync(copy, "utf8");
      } catch (error) {
        if (!(error instanceof CliError)) throw error;
      }
      const edits = needs.map(({ path: list, item }) => `\n  ${list.join(".")}: ${tomlValue(item ?? [])}`);
      throw new CliError(
        `${basename(path)} is written in a way that only you can edit. Add to it:${edits.join("")}${newEnv ? environmentConfig(newEnv) : ""}`,
      );
    },
  );
  replaceFiles([[path, before.includes("\r\n") ? after.replaceAll("\n", "\r\n") : after]]);
  return true;
}

async function addMissing(file: string, need: MissingConfig): Promise<void> {
  if (file.endsWith(".toml")) return writeFileSync(file, addToToml(readFileSync(file, "utf8"), need));
  const { path, item } = need;
  const patch = path.reduceRight<object>((inner, key) => ({ [key]: inner }), item ? [item] : []);
  (await import("wrangler")).experimental_patchConfig(file, patch, item !== undefined);
}

async function addEnvironment(file: string, env: string): Promise<void> {
  const toml = environmentConfig(env);
  if (file.endsWith(".toml")) return writeFileSync(file, `${toml}\n`, { flag: "a" });
  const { experimental_patchConfig: patchConfig, experimental_readRawConfig: readRaw } =
    await import("wrangler");
  const fields = await withCopy("wrangler.toml", toml, async (config) => readRaw({ config }).rawConfig);
  patchConfig(file, fields, false);
}
