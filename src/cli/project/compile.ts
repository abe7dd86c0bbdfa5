import { didYouMean } from "../../formats/text/nearest.ts";
import { counted } from "../../formats/text/format.ts";
import { emitWorker, type WorkerFiles } from "../../compiler/emit.ts";
import type { ListedServer } from "../../compiler/tables/listing-mode.ts";
import { compileProject, type Project } from "../../compiler/project.ts";
import { serverNameOf, specFilesOf } from "../../compiler/source/spec-files.ts";
import { CliError } from "../terminal/error.ts";
import { printProblems } from "./problems.ts";
import { withProgress } from "../terminal/output.ts";

export function buildFailure({ problems }: Pick<Project, "problems">): CliError {
  const errors = problems.all.filter(({ severity }) => severity === "error");
  return new CliError(`The build failed with ${counted(errors.length, "error")}.`);
}

export function stopOnErrors(projectDir: string, project: Pick<Project, "problems">): void {
  if (project.problems.errorCount === 0) return;
  printProblems(projectDir, project.problems.all);
  throw buildFailure(project);
}

export function specFileOf(projectDir: string, server: string): string {
  const files = specFilesOf(projectDir);
  const names = files.map(serverNameOf);
  const file = files[names.indexOf(server)];
  if (file) return file;
  const advice =
    names.length > 0
      ? ` The servers are: ${names.join(", ")}.`
      : ` Add one with "postern add <url or file>".`;
  throw new CliError(`There is no server "${server}" in specs/.${didYouMean(server, names) || advice}`);
}

/** Compiles only this server, so that another spec that is large or broken does not matter. */
export async function compileOne(
  projectDir: string,
  name: string,
): Promise<{ project: Project; server: ListedServer }> {
  const file = specFileOf(projectDir, name);
  const project = await withProgress(`Building ${file}…`, () => compileProject(projectDir, [file]));
  stopOnErrors(projectDir, project);
  const [server] = project.servers;
  if (!server) throw buildFailure(project);
  return { project, server };
}

export function workerOf(projectDir: string, project: Project): WorkerFiles {
  const files = emitWorker(project);
  stopOnErrors(projectDir, project);
  return files;
}

/** What a server offers, in a few words. A bare document serves everything, so its writes are counted too. */
export function summaryOf({ tools, bare, listing, skipped }: ListedServer): string {
  const writes = tools.filter(({ tool }) => !tool.annotations.readOnlyHint).length;
  return [
    counted(tools.length, "tool"),
    bare && `of which ${writes.toLocaleString("en")} can write`,
    listing === "search" && "found by search",
    skipped.length > 0 && `${counted(skipped.length, "operation")} skipped`,
  ]
    .filter(Boolean)
    .join(", ");
}
