import { join } from "node:path";
import type { Project } from "../../compiler/project.ts";
import { CliError } from "../terminal/error.ts";
import { posternCommand } from "../terminal/next-steps.ts";
import { printWarnings } from "../terminal/output.ts";
import { type MissingConfig, missingFrom } from "./missing.ts";
import { configFileOf, shadowWarnings } from "./read.ts";
import { tomlValue } from "./toml.ts";
import { checkTracing } from "./tracing.ts";
import { type PosternWorker, posternWorkersIn } from "./workers.ts";

/** Wrangler does not tell a build which environment it is for, so all are checked. */
export async function checkConfig(projectDir: string, { servers }: Project): Promise<void> {
  const file = configFileOf(projectDir);
  if (!file) return;
  const workers = await posternWorkersIn(join(projectDir, file));
  for (const worker of workers) checkTracing(file, worker, servers);
  const services = workers.flatMap((worker) => missingServices(worker, servers));
  const needs = [...(await missingFrom(join(projectDir, file), workers)), ...services];
  if (needs.length === 0) return printWarnings(shadowWarnings(projectDir, file));

  const lacks = `${file} lacks what this build needs:${needs.map(({ description }) => `\n  ${description}`).join("")}`;
  // `init` edits no config of the user's own Worker, and cannot know which Worker a binding is for.
  if (services.length === 0 && !workers.some(({ isLibrary }) => isLibrary))
    throw new CliError(`${lacks}\nRun "${posternCommand(projectDir, "init")}" to add it.`);
  const written = file.endsWith(".toml") ? tomlValue : JSON.stringify;
  const edits = needs.map(({ path, item }) => `\n  ${path.join(".")}: ${written(item ?? [])}`);
  throw new CliError(`${lacks}\nAdd to these lists:${edits.join("")}`);
}

function missingServices({ env, config }: PosternWorker, servers: Project["servers"]): MissingConfig[] {
  const present = [...(config.services ?? []), ...config.vpc_services].map(({ binding }) => binding);
  const names = new Set(servers.flatMap(({ info }) => info.binding?.name ?? []));
  return [...names.difference(new Set(present))].map((binding) => ({
    description: `the service binding ${binding}${env && `, in env.${env}`}`,
    path: env ? ["env", env, "services"] : ["services"],
    item: { binding, service: "<the name of the API's Worker>" },
  }));
}
