import { chmodSync, existsSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { parse as parseEnv } from "dotenv";
import { requiredEnv } from "../../policy/required-env.ts";
import { MIN_OWNER_KEY_LENGTH, OWNER_KEY_SECRET } from "../../catalog/settings.ts";
import type { Project } from "../../compiler/project.ts";
import { CliError } from "../terminal/error.ts";
import { appendLines, gitIgnore, readUserFile } from "../files/files.ts";
import { randomKey } from "./key.ts";
import { printWarnings } from "../terminal/output.ts";
import { configFileOf, readConfig } from "../wrangler/read.ts";

/** Secrets and variables on this machine. */

export type Vars = Record<string, string>;

export interface VarSources {
  project: string;
  envFile?: string;
  /** A Wrangler environment, or empty for the top level. `CLOUDFLARE_ENV` by default. */
  env?: string;
}

export const DEV_VARS = ".dev.vars";
export const DEV_VARS_PATTERN = ".dev.vars*";
const OWNER_ONLY = 0o600;

/** Uses dotenv, as Wrangler does. Node's parser reads the next line as the value of a blank entry. */
const readEnvFile = (path: string): Vars => parseEnv(readUserFile(path));

function environmentOf(env = process.env.CLOUDFLARE_ENV ?? ""): string {
  if (!/^[\w-]*$/.test(env))
    throw new CliError(`"${env}" cannot name an environment. Use letters, digits, dashes and underscores.`);
  return env;
}

/** Adds the environment to a file or folder name: `.dev.vars` becomes `.dev.vars.staging`. */
export const forEnvironment = (name: string, env?: string): string =>
  [name, environmentOf(env)].filter(Boolean).join(".");

/**
 * The shell wins over `--env-file`, and that over `.dev.vars`. An empty value counts as unset. Unlike Wrangler, an
 * environment never falls back to the plain `.dev.vars`, whose secrets are for another API.
 */
export function allVars({ project, envFile, env }: VarSources, withDevVars = true): Vars {
  const devVars = join(project, forEnvironment(DEV_VARS, env));
  const layers = [
    withDevVars && existsSync(devVars) ? readEnvFile(devVars) : {},
    envFile ? readEnvFile(envFile) : {},
    process.env,
  ];
  return Object.fromEntries(layers.flatMap(Object.entries).filter(([, value]) => value));
}

/** What the specs name, and `POSTERN_*`. The Worker must not see the rest of the shell's environment. */
export async function localVars(sources: VarSources, { servers, settings }: Project): Promise<Vars> {
  const named = new Set(servers.flatMap(({ info }) => requiredEnv(info, settings)).map(({ name }) => name));
  const vars = Object.fromEntries(
    Object.entries(allVars(sources)).filter(([name]) => named.has(name) || name.startsWith("POSTERN_")),
  );
  const unset = servers.flatMap(({ info }) => info.variables).filter((name) => !(name in vars));
  const ownFile = forEnvironment(DEV_VARS, sources.env);
  if (ownFile !== DEV_VARS && [...named].some((name) => !(name in vars) && !unset.includes(name)))
    printWarnings([`This environment's local secrets are read from ${ownFile}, and never from ${DEV_VARS}.`]);
  return { ...(await wranglerVars(sources, unset)), ...vars };
}

/** Wrangler is slow to load, so its config is read only if a variable is still unset or an environment is chosen. */
export async function wranglerVars({ project, env }: VarSources, names: string[]): Promise<Vars> {
  const file = configFileOf(project);
  const environment = environmentOf(env);
  if (!file || (names.length === 0 && !environment)) return {};
  const { vars } = await readConfig(join(project, file), environment);
  return Object.fromEntries(
    Object.entries(vars)
      .filter(([name, value]) => names.includes(name) && value !== "" && typeof value !== "object")
      .map(([name, value]) => [name, String(value)]),
  );
}

export function saveDevVar(projectDir: string, name: string, value: string, env?: string): void {
  const written = /^[\w.+/=-]+$/.test(value) ? [value] : [..."'`\""].map((quote) => quote + value + quote);
  const line = written.map((text) => `${name}=${text}`).find((text) => parseEnv(text)[name] === value);
  if (!line) throw new CliError(`${DEV_VARS} cannot hold this value of ${name}. Set it in the environment.`);
  gitIgnore(projectDir, [DEV_VARS_PATTERN]);
  const path = join(projectDir, forEnvironment(DEV_VARS, env));
  writeFileSync(path, "", { flag: "a", mode: OWNER_ONLY });
  chmodSync(path, OWNER_ONLY);
  appendLines(path, [line]);
}

/** One of Postern's own local keys. If there is none, one is made and saved in `.dev.vars`. */
export function localKey({ project, env }: VarSources, vars: Vars, name: string): string {
  const key = vars[name] ?? randomKey();
  if (key.length < MIN_OWNER_KEY_LENGTH)
    throw new CliError(
      `${name} is under ${MIN_OWNER_KEY_LENGTH} characters. Set a longer one, or remove it and one is made for you.`,
    );
  if (!(name in vars)) saveDevVar(project, name, key, env);
  return key;
}

export const ownerKey = (sources: VarSources, vars: Vars): string =>
  localKey(sources, vars, OWNER_KEY_SECRET);
