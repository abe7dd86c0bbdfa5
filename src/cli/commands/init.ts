import { existsSync, mkdirSync, readFileSync } from "node:fs";
import { basename, join, resolve } from "node:path";
import { isObject } from "../../formats/json/objects.ts";
import { PACKAGE_DIR } from "../../compiler/package.ts";
import { SETTINGS_FILE } from "../../compiler/settings/settings.ts";
import { CliError } from "../terminal/error.ts";
import { gitIgnore, readUserFile, writeFiles } from "../files/files.ts";
import { posternCommand, printSteps } from "../terminal/next-steps.ts";
import { replaceFiles } from "../files/replace.ts";
import { schemaHint } from "../package/schema-hint.ts";
import { slug } from "../files/slug.ts";
import { isInteractive, printWarnings, table } from "../terminal/output.ts";
import { DEV_VARS_PATTERN } from "../env/vars.ts";
import { WORKER_MAIN } from "../wrangler/template.ts";
import { configFileOf, shadowingConfig, shadowWarnings } from "../wrangler/read.ts";
import { posternWorkersIn } from "../wrangler/workers.ts";
import { completeConfig, newConfig } from "../wrangler/write.ts";

interface Options {
  project: string;
  name?: string;
  env?: string;
  yes?: boolean;
}

type Outcome = "created" | "added to" | "kept";

/** Wrangler's build command runs the `postern` script. */
const SCRIPTS = { postern: "postern", dev: "postern dev", check: "postern check" };
const DEPLOY = "wrangler deploy";
const IGNORED = ["node_modules/", ".postern/", ".wrangler/", DEV_VARS_PATTERN];
const MAX_NAME_LENGTH = 54;

export async function init({ project, name: given, env, yes }: Options): Promise<void> {
  const has = (file: string) => existsSync(join(project, file));
  const existing = configFileOf(project);
  // The config of the user's own Worker is never edited, whether or not that Worker imports Postern.
  const isUsersOwn = existing !== undefined && !readUserFile(join(project, existing)).includes(WORKER_MAIN);
  // Wrangler prefers the nearest config only among those of one name, so use a parent folder's file name.
  const config = existing ?? basename(shadowingConfig(project, "wrangler.toml") ?? "wrangler.toml");

  let name = given ?? (slug(basename(resolve(project)), MAX_NAME_LENGTH) || "postern");
  if (!existing && !given && !yes && isInteractive())
    name = await (
      await import("../terminal/prompts.ts")
    ).askText("The Worker's name, which starts its URL", name);
  for (const each of [name, env ?? name]) {
    if (!each || each !== slug(each, MAX_NAME_LENGTH))
      throw new CliError(
        `"${each}" cannot name a Worker. Use up to ${MAX_NAME_LENGTH} lower-case letters, digits and dashes.`,
      );
  }
  const manifest = readManifest(project);

  mkdirSync(project, { recursive: true });
  const create = (file: string, text: string): Outcome => {
    if (has(file)) return "kept";
    writeFiles(project, [[file, text]]);
    return "created";
  };
  const extend = (file: string, add: () => boolean): Outcome => {
    const isNew = !has(file);
    return add() ? (isNew ? "created" : "added to") : "kept";
  };
  const settings = readFileSync(join(PACKAGE_DIR, "templates", SETTINGS_FILE), "utf8");
  let configOutcome = create(config, await newConfig(config, name));
  if (!isUsersOwn && (existing || env) && (await completeConfig(join(project, config), env)) && existing)
    configOutcome = "added to";
  const outcomes = {
    [config]: configOutcome,
    [SETTINGS_FILE]: create(SETTINGS_FILE, `${schemaHint(project, SETTINGS_FILE, "postern")}\n${settings}`),
    "specs/": has("specs") ? "kept" : create("specs/.gitkeep", ""),
    ".gitignore": extend(".gitignore", () => gitIgnore(project, IGNORED)),
    "package.json": extend("package.json", () =>
      addScripts(project, config, manifest ?? { text: "\n", fields: { name, private: true } }),
    ),
  };
  console.log(table(Object.entries(outcomes).map(([file, outcome]) => [outcome, file])));
  const isForeign =
    isUsersOwn && (await posternWorkersIn(join(project, config)).catch(() => [])).length === 0;
  if (isUsersOwn && !isForeign && env)
    printWarnings([`${config} is that of your own Worker, so add the environment ${env} to it yourself.`]);
  if (isForeign)
    printWarnings([
      `${config} belongs to another Worker, so a deploy here will not ship Postern. Move it away and run this again, or use --project <another folder>.`,
    ]);
  else printWarnings(shadowWarnings(project, config));

  const isInstalled = has("node_modules/postern") || resolve(project) === PACKAGE_DIR;
  if (!isInstalled)
    printSteps("A deploy runs the project's own Postern, so install it in that folder:", [
      "npm install <Postern's git URL or tarball>",
    ]);
  printSteps("Next:", [`${posternCommand(project, "add")} <an OpenAPI document's URL or file>`]);
}

interface Manifest {
  text: string;
  fields: Record<string, unknown>;
}

function readManifest(projectDir: string): Manifest | undefined {
  const path = join(projectDir, "package.json");
  if (!existsSync(path)) return undefined;
  const text = readUserFile(path);
  try {
    return { text, fields: { ...(JSON.parse(text) as object) } };
  } catch (error) {
    throw new CliError(`package.json is not JSON: ${(error as Error).message}`);
  }
}

/** Adds the missing scripts, and keeps the file's indentation and line endings. */
function addScripts(projectDir: string, config: string, { text, fields }: Manifest): boolean {
  const scripts = isObject(fields.scripts) ? fields.scripts : {};
  const missing = Object.entries(SCRIPTS).filter(([name]) => !(name in scripts));
  // Without --config, Wrangler may find the config of a parent folder, and ship that Worker.
  if (!("deploy" in scripts) || scripts.deploy === DEPLOY)
    missing.push(["deploy", `${DEPLOY} --config ${config}`]);
  if (missing.length === 0) return false;
  const json = JSON.stringify(
    { ...fields, scripts: { ...scripts, ...Object.fromEntries(missing) } },
    null,
    /^[ \t]+/m.exec(text)?.[0] ?? 2,
  );
  const lineEnd = text.includes("\r\n") ? "\r\n" : "\n";
  replaceFiles([[join(projectDir, "package.json"), `${json}\n`.replaceAll("\n", lineEnd)]]);
  return true;
}
