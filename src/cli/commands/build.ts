import { existsSync, readdirSync, rmSync } from "node:fs";
import { join, relative, sep } from "node:path";
import { buildProject } from "../../compiler/build.ts";
import { scratchPath, writeFiles } from "../files.ts";
import { printProblems } from "../problems.ts";
import { buildFailure, summaryOf } from "../project.ts";
import { table, withProgress } from "../terminal.ts";
import { WORKER_DIR } from "../wrangler-config.ts";

export async function build({ project }: { project: string }): Promise<void> {
  const built = await withProgress("Building…", () => buildProject(project));
  printProblems(project, built.problems.all);
  if (!built.files) throw buildFailure(built);

  const folder = scratchPath(project, WORKER_DIR);
  // Wrangler ships all that it finds here. The folder itself stays, because `wrangler dev` is watching it.
  const entries = existsSync(folder) ? readdirSync(folder, { recursive: true, withFileTypes: true }) : [];
  for (const entry of entries.filter((each) => !each.isDirectory())) {
    const path = join(entry.parentPath, entry.name);
    if (!built.files.has(relative(folder, path).replaceAll(sep, "/"))) rmSync(path);
  }
  writeFiles(folder, built.files);
  console.log(table(built.servers.map((server) => [`/${server.info.name}/mcp`, summaryOf(server)])));
}
