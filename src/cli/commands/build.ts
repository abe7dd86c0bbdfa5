import { existsSync } from "node:fs";
import { join } from "node:path";
import { type Build, buildProject } from "../../compiler/build.ts";
import { CATALOG_TYPES } from "../../compiler/catalog-module.ts";
import { emitWorker } from "../../compiler/emit.ts";
import { Problems } from "../../compiler/source/problems.ts";
import { compileSettings } from "../../compiler/settings/settings.ts";
import { specFilesOf } from "../../compiler/source/spec-files.ts";
import { removeOtherFiles, scratchPath, writeFiles } from "../files/files.ts";
import { printProblems } from "../project/problems.ts";
import { buildFailure, summaryOf } from "../project/compile.ts";
import { table, withProgress } from "../terminal/output.ts";
import { WORKER_DIR } from "../wrangler/template.ts";
import { checkConfig } from "../wrangler/check.ts";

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

export async function build({ project }: { project: string }): Promise<void> {
  const isEmpty = existsSync(join(project, "specs")) && specFilesOf(project).length === 0;
  const built = await withProgress("Building…", async () =>
    isEmpty ? buildEmpty(project) : buildProject(project),
  );
  printProblems(project, built.problems.all);
  if (!built.files) throw buildFailure(built);
  await checkConfig(project, built);

  const files = new Map(built.files).set("catalog.d.ts", CATALOG_TYPES);
  const folder = scratchPath(project, WORKER_DIR);
  // Wrangler ships all that it finds here. The folder itself stays, because `wrangler dev` is watching it.
  removeOtherFiles(folder, files);
  writeFiles(folder, files);
  console.log(table(built.servers.map((server) => [`/${server.info.name}/mcp`, summaryOf(server)])));
}
