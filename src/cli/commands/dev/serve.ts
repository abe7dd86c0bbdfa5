import { once } from "node:events";
import { createServer } from "node:net";
import { resolve } from "node:path";
import { OWNER_KEY_SECRET, STORAGE_KEY_SECRET } from "../../../catalog/settings.ts";
import { buildProject } from "../../../compiler/build.ts";
import { specFilesOf } from "../../../compiler/source/spec-files.ts";
import { SETTINGS_FILE } from "../../../compiler/settings/settings.ts";
import { CliError, reportError } from "../../terminal/error.ts";
import { tryLock } from "../../files/lock.ts";
import { printProblems } from "../../project/problems.ts";
import { buildFailure } from "../../project/compile.ts";
import { devStateDir, noteDevUrl } from "../../env/dev-state.ts";
import { miniflareOptions, startRuntime } from "../../workerd/runtime.ts";
import { isInteractive, paint, plain, withProgress } from "../../terminal/output.ts";
import {
  DEV_VARS,
  forEnvironment,
  localKey,
  localVars,
  ownerKey,
  type Vars,
  type VarSources,
} from "../../env/vars.ts";
import { warnOfUnset } from "../../env/unset.ts";
import { exitOnSignals } from "../../workerd/signals.ts";
import { CONFIG_FILES } from "../../wrangler/read.ts";
import { banner, serverTable, type DevServer } from "./banner.ts";
import { BuildWatcher } from "./watcher.ts";
import type { Prompt } from "./prompt.ts";

export interface ServeOptions extends VarSources {
  port: number;
  /** The files to serve, in place of all of `specs/`. Called for each build. */
  specFiles?: () => string[];
  /** These override the user's secrets and variables. */
  vars?: Vars;
  /** Prints the owner key even where it comes from the environment. */
  showKey?: boolean;
  /** Runs once the Worker is up, before its address is printed. Its calls are not logged to the terminal. */
  onReady?: (url: string, key: string) => Promise<void>;
}

/** Serves the project and follows its changes, until a signal ends the process. */
export async function serve(options: ServeOptions): Promise<never> {
  const { project, envFile, env, specFiles = () => specFilesOf(project) } = options;
  exitOnSignals();
  await checkPortIsFree(options.port);

  const watcher = new BuildWatcher(() => [
    ...[...specFiles(), SETTINGS_FILE, forEnvironment(DEV_VARS, env), ...CONFIG_FILES].map((file) =>
      resolve(project, file),
    ),
    ...(envFile ? [resolve(envFile)] : []),
  ]);
  const first = await buildToServe(options, watcher);

  let prompt: Prompt | undefined;
  let isQuiet = options.onReady !== undefined;
  const onLog = (line: string) => {
    if (isQuiet) return;
    prompt?.hide();
    console.log(paint("dim", plain(line)));
    prompt?.show();
  };
  const hasState = tryLock(project, forEnvironment("dev", env));
  const stateDir = hasState ? devStateDir(options) : undefined;
  if (!stateDir)
    console.error(
      `Another "postern dev" is running here, so this one forgets its limits and sign-ins when it stops.`,
    );
  const { url, miniflare } = await startRuntime({ ...first, port: options.port, stateDir, onLog }).catch(
    (error: NodeJS.ErrnoException) => {
      throw error.code === "ERR_ADDRESS_IN_USE" ? portInUse(options.port) : error;
    },
  );
  if (stateDir) noteDevUrl(options, url);
  await options.onReady?.(url, first.key).catch(reportError);
  isQuiet = false;
  const serving: DevServer = { url, key: first.key, servers: first.servers };
  console.log(banner(serving, options.showKey || !process.env[OWNER_KEY_SECRET]));
  if (isInteractive()) prompt = new (await import("./prompt.ts")).Prompt(serving);

  for (;;) {
    await watcher.changed();
    prompt?.hide();
    try {
      const next = await buildToServe(options, watcher);
      await miniflare.setOptions(
        miniflareOptions({ ...next, port: Number(new URL(url).port), stateDir, onLog }),
      );
      Object.assign(serving, { key: next.key, servers: next.servers });
      console.log(`${paint("green", "Rebuilt.")}\n${serverTable(serving)}`);
    } catch (error) {
      reportError(error);
      console.error("The last good build is still serving.");
    }
    prompt?.show();
  }
}

async function buildToServe(options: ServeOptions, watcher: BuildWatcher) {
  const { project } = options;
  watcher.reset();
  const built = await withProgress("Building…", () => buildProject(project, options.specFiles?.()));
  const vars = { ...(await localVars(options, built)), ...options.vars };
  const lacksKey = !(OWNER_KEY_SECRET in vars && STORAGE_KEY_SECRET in vars);
  if (built.files) {
    for (const name of [OWNER_KEY_SECRET, STORAGE_KEY_SECRET]) vars[name] = localKey(options, vars, name);
    if (lacksKey) watcher.accept(resolve(project, forEnvironment(DEV_VARS, options.env)));
  }
  warnOfUnset(built, vars);
  printProblems(project, built.problems.all);
  if (!built.files) throw buildFailure(built);
  return { files: built.files, servers: built.servers, key: ownerKey(options, vars), vars };
}

const portInUse = (port: number): CliError =>
  new CliError(`Port ${port} is in use. Stop what is using it, or choose another with --port.`);

/** Checked before the build, which may be slow. */
async function checkPortIsFree(port: number): Promise<void> {
  const probe = createServer().listen(port, "127.0.0.1");
  try {
    await once(probe, "listening");
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code !== "EADDRINUSE") throw error;
    throw portInUse(port);
  }
  await once(probe.close(), "close");
}
