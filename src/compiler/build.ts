import { emitWorker, type WorkerFiles } from "./emit.ts";
import { compileProject, type Project } from "./project.ts";

export interface Build extends Project {
  /** Undefined after any error. */
  files?: WorkerFiles;
}

export async function buildProject(projectDir: string, specFiles?: string[]): Promise<Build> {
  const project = await compileProject(projectDir, specFiles);
  const files = project.problems.errorCount === 0 ? emitWorker(project) : undefined;
  return { ...project, files: project.problems.errorCount === 0 ? files : undefined };
}
