import { existsSync } from "node:fs";
import { join } from "node:path";
import { type Build, buildProject } from "../../compiler/build.ts";
import { CATALOG_TYPES } from "../../compiler/catalog-module.ts";
import { emitWorker } from "../../compiler/emit.ts";
import { Problems } from "../../compiler/source/problems.ts";
import { compileSettings } from "../../compiler/settings/settings.ts";
import { specFilesOf } from "../../compiler/source/spec-files.ts";
import { CliError } from "../terminal/error.ts";
import { removeOtherFiles, scratchPath, writeFiles } from "../files/files.ts";
import { posternCommand } from "../terminal/next-steps.ts";
import { printProblems } from "../project/problems.ts";
import { buildFailure, summaryOf } from "../project/compile.ts";
import { printWarnings, table, withProgress } from "../terminal/output.ts";
import { WORKER_DIR } from "../wrangler/template.ts";
import { missingConfig } from "../wrangler/missing.ts";
import { configFileOf, shadowWarnings } from "../wrangler/read.ts";

/** A new project may be deployed before its first server, to get its URL and set its secrets. */
function buildEmpty(projectDir: string): Build {
  const problems = new Problems();
  problems.warn(
    { file: "specs", line: 1 },
    `This Worker has no server yet. Add one with "postern add <url or file>".`,
  );
  const project = { servers: [], settings: compileSettings(projectDir, [], problems), problems };
  return { ...project, files: problems.errorCount === 0 ? emitWorker(project) : undefined };
}

/** Wrangler does not tell a build which environment it is for, so all are checked. */
async function checkConfig(projectDir: string): Promise<void> {
  const file = configFileOf(projectDir);
  if (!file) return;
  const needs = (await missingConfig(join(projectDir, file))).map(({ description }) => `\n  ${description}`);
  if (needs.length > 0)
    throw new CliError(
      `${file} lacks what this build needs:${needs.join("")}\nRun "${posternCommand(projectDir, "init")}" to add it.`,
    );
  printWarnings(shadowWarnings(projectDir, file));
}

export async function build({ project }: { project: string }): Promise<void> {
  await checkConfig(project);
  const isEmpty = existsSync(join(project, "specs")) && specFilesOf(project).length === 0;
  const built = await withProgress("Building…", async () =>
    isEmpty ? buildEmpty(project) : buildProject(project),
  );
  printProblems(project, built.problems.all);
  if (!built.files) throw buildFailure(built);

  const files = new Map(built.files).set("catalog.d.ts", CATALOG_TYPES);
  const folder = scratchPath(project, WORKER_DIR);
  // Wrangler ships all that it finds here. The folder itself stays, because `wrangler dev` is watching it.
  removeOtherFiles(folder, files);
  writeFiles(folder, files);
  console.log(table(built.servers.map((server) => [`/${server.info.name}/mcp`, summaryOf(server)])));
}
