import { existsSync } from "node:fs";
import { join } from "node:path";
import type { Key, Settings } from "../../catalog/settings.ts";
import type { CompiledServer } from "../compiled.ts";
import { readAs } from "../forms.ts";
import type { Problems } from "../problems.ts";
import { Site } from "../site.ts";
import { parseSource, readProjectFile } from "../source/read.ts";
import { mergeRateLimits } from "../spec/limits.ts";
import { settingsFormat } from "./format.ts";
import { compileRules } from "./rules.ts";

export const SETTINGS_FILE = "postern.yaml";

const DEFAULTS: Settings = { rateLimit: { perMinute: 600 }, allowedOrigins: [], keys: {} };

/** The file's root, or undefined where it is absent, blank or broken. */
function readSettings(projectDir: string, problems: Problems): Site | undefined {
  if (existsSync(join(projectDir, "postern.yml")))
    problems.error({ file: "postern.yml", line: 1 }, `This file is not read. Name it ${SETTINGS_FILE}.`);
  if (!existsSync(join(projectDir, SETTINGS_FILE))) return undefined;
  const read = readProjectFile(projectDir, SETTINGS_FILE);
  if ("failure" in read)
    problems.error({ file: SETTINGS_FILE, line: 1 }, `${SETTINGS_FILE} ${read.failure}.`);
  const source =
    "text" in read && /^[ \t]*(?!---)[^#\s]/m.test(read.text)
      ? parseSource(SETTINGS_FILE, read.text, problems)
      : undefined;
  return source && new Site(source, problems);
}

export function compileSettings(
  projectDir: string,
  servers: CompiledServer[] | undefined,
  problems: Problems,
): Settings {
  const root = readSettings(projectDir, problems);
  const written = root && readAs(settingsFormat, root);
  if (!root || !written) return DEFAULTS;

  const rateLimit = mergeRateLimits(DEFAULTS.rateLimit, written.rateLimit);
  const keys: Record<string, Key> = {};
  const names = new Set(["owner", "anonymous"]);
  for (const [index, { name, sha256, ...rules }] of (written.keys ?? []).entries()) {
    const site = root.at("keys", index);
    const hash = sha256.toLowerCase();
    if (names.has(name)) site.at("name").error(`The name "${name}" is taken.`);
    if (hash in keys) site.at("sha256").error(`This is the same key as "${keys[hash]?.name}".`);
    names.add(name);
    keys[hash] = { name, rules: compileRules(rules, site, rateLimit, servers) };
  }
  return {
    rateLimit,
    allowedOrigins: written.allowedOrigins ?? [],
    hostnames: written.hostnames?.map((name) => name.toLowerCase()),
    keys,
  };
}
