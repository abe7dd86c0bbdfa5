import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { buildProject } from "../../src/compiler/build.ts";
import type { WorkerFiles } from "../../src/compiler/emit.ts";

/** By path. What is not text is written as JSON. */
export type ProjectFiles = Record<string, unknown>;

export const OWNER_KEY = "owner-key-for-benchmarks-0123456789abcdef";

/** Runs `work` in a temporary project folder. */
export async function inProject<T>(files: ProjectFiles, work: (dir: string) => Promise<T>): Promise<T> {
  const dir = mkdtempSync(join(tmpdir(), "postern-project-"));
  try {
    for (const [path, content] of Object.entries(files)) {
      mkdirSync(dirname(join(dir, path)), { recursive: true });
      writeFileSync(join(dir, path), typeof content === "string" ? content : JSON.stringify(content));
    }
    return await work(dir);
  } finally {
    rmSync(dir, { recursive: true, force: true });
  }
}

/** What a deploy of this project would ship. */
export async function buildWorker(project: ProjectFiles): Promise<WorkerFiles> {
  const { files, problems } = await inProject(project, (dir) => buildProject(dir));
  if (!files) throw new Error(`The build failed: ${JSON.stringify(problems.all, null, 2)}`);
  return files;
}

/** Puts a module in front of the Worker. `wrapper` is its source, which imports the Worker as `./built.js`. */
export const wrapWorker = (built: WorkerFiles, wrapper: string): WorkerFiles =>
  new Map(built).set("built.js", built.get("index.js") ?? "").set("index.js", wrapper);
