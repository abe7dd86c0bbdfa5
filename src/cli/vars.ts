import { chmodSync, existsSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { parseEnv } from "node:util";
import { settingsNeeded } from "../catalog/needed.ts";
import { howToSet, MIN_OWNER_KEY_LENGTH, MIN_SECRET_LENGTH, OWNER_KEY_SECRET } from "../catalog/settings.ts";
import type { Project } from "../compiler/project.ts";
import { CliError } from "./error.ts";
import { appendLines, gitIgnore, readUserFile } from "./files.ts";
import { randomKey } from "./key.ts";

/** Secrets and variables on this machine. */

export type Vars = Record<string, string>;

export interface VarSources {
  project: string;
  envFile?: string;
}

export const DEV_VARS = ".dev.vars";
export const DEV_VARS_PATTERN = ".dev.vars*";
const OWNER_ONLY = 0o600;

const readEnvFile = (path: string): NodeJS.Dict<string> => parseEnv(readUserFile(path));

/** The environment wins over `--env-file`, and that over `.dev.vars`. An empty value is no value. */
export function allVars({ project, envFile }: VarSources, withDevVars = true): Vars {
  const devVars = join(project, DEV_VARS);
  const layers = [
    withDevVars && existsSync(devVars) ? readEnvFile(devVars) : {},
    envFile ? readEnvFile(envFile) : {},
    process.env,
  ];
  return Object.fromEntries(layers.flatMap(Object.entries).filter(([, value]) => value));
}

/** Only what the specs name, and Postern's own: the rest of a shell's environment is none of the Worker's business. */
export async function localVars(sources: VarSources, { servers, settings }: Project): Promise<Vars> {
  const named = new Set(
    servers.flatMap(({ info }) => settingsNeeded(info, settings)).map(({ name }) => name),
  );
  const vars = Object.fromEntries(
    Object.entries(allVars(sources)).filter(([name]) => named.has(name) || name.startsWith("POSTERN_")),
  );
  const unset = servers.flatMap(({ info }) => info.variables).filter((name) => !(name in vars));
  return { ...(await wranglerVars(sources.project, unset)), ...vars };
}

/** Wrangler takes a while to load, so it is asked only for variables that nothing else sets. */
async function wranglerVars(projectDir: string, names: string[]): Promise<Vars> {
  const config = join(projectDir, "wrangler.toml");
  if (names.length === 0 || !existsSync(config)) return {};
  const { unstable_readConfig: readConfig } = await import("wrangler");
  try {
    const { vars } = readConfig({ config }, { hideWarnings: true });
    return Object.fromEntries(names.filter((name) => name in vars).map((name) => [name, String(vars[name])]));
  } catch (error) {
    throw new CliError(`wrangler.toml cannot be read: ${(error as Error).message}`);
  }
}

export function warnOfUnset({ servers, settings, problems }: Project, vars: Vars): void {
  for (const { info, file, settingPlaces } of servers) {
    for (const { name, kind } of settingsNeeded(info, settings)) {
      const place = settingPlaces.get(name) ?? { file, line: 1 };
      const value = vars[name];
      if (value === undefined)
        problems.warn(place, `The ${kind} ${name} is not set. ${howToSet(name, kind)}`);
      else if (kind === "secret" && value.length < MIN_SECRET_LENGTH)
        problems.warn(
          place,
          `The secret ${name} is under ${MIN_SECRET_LENGTH} characters, too short to redact, so calls that need it are refused.`,
        );
    }
  }
}

export function saveDevVar(projectDir: string, name: string, value: string): void {
  const written = /^[\w.+/=-]+$/.test(value) ? [value] : [..."'`\""].map((quote) => quote + value + quote);
  const line = written.map((text) => `${name}=${text}`).find((text) => parseEnv(text)[name] === value);
  if (!line) throw new CliError(`${DEV_VARS} cannot hold this value of ${name}. Set it in the environment.`);
  gitIgnore(projectDir, [DEV_VARS_PATTERN]);
  const path = join(projectDir, DEV_VARS);
  writeFileSync(path, "", { flag: "a", mode: OWNER_ONLY });
  chmodSync(path, OWNER_ONLY);
  appendLines(path, [line]);
}

/** The local owner key. Where there is none, one is made and kept. */
export function ownerKey(projectDir: string, vars: Vars): string {
  const key = vars[OWNER_KEY_SECRET] ?? randomKey();
  if (key.length < MIN_OWNER_KEY_LENGTH)
    throw new CliError(
      `${OWNER_KEY_SECRET} is under ${MIN_OWNER_KEY_LENGTH} characters. Set a longer one, or remove it and one is made for you.`,
    );
  if (!(OWNER_KEY_SECRET in vars)) saveDevVar(projectDir, OWNER_KEY_SECRET, key);
  return key;
}
