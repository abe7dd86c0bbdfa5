import { spawn } from "node:child_process";
import { once } from "node:events";
import { appendFileSync } from "node:fs";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { gzipSync } from "node:zlib";
import { buildProject } from "../../src/compiler/build.ts";
import { listen } from "../harness/listen.ts";
import { inProject, OWNER_KEY, type ProjectFiles } from "../harness/project.ts";
import { median, type Row } from "../harness/statistics.ts";
import { API_TOKEN } from "./api.ts";
import { githubProject, petstoreProject } from "./projects.ts";

const BUILDS = 3;

/** From saving a spec until `postern dev` says that it serves the new build. */
async function reloadMs(dir: string): Promise<number> {
  const free = await listen();
  free.close();
  const program = join(import.meta.dirname, "../../bin/postern.js");
  const dev = spawn(process.execPath, [program, "dev", "--project", dir, "--port", String(free.port)], {
    env: { ...process.env, POSTERN_KEY: OWNER_KEY, API_TOKEN },
    stdio: ["ignore", "pipe", "ignore"],
  });
  const times = [];
  let savedAt: number | undefined;
  try {
    for await (const line of createInterface(dev.stdout)) {
      if (!line.includes(savedAt === undefined ? free.url : "Rebuilt.")) continue;
      if (savedAt !== undefined) times.push(performance.now() - savedAt);
      if (times.length === BUILDS) return median(times);
      savedAt = performance.now();
      appendFileSync(join(dir, "specs/api.json"), "\n");
    }
    throw new Error("postern dev stopped.");
  } finally {
    if (dev.kill()) await once(dev, "exit");
  }
}

const measureBuild = (name: string, project: ProjectFiles): Promise<Row[]> =>
  inProject(project, async (dir) => {
    const times = [];
    let files;
    for (let round = 0; round < BUILDS; round++) {
      const startedAt = performance.now();
      ({ files } = await buildProject(dir));
      times.push(performance.now() - startedAt);
    }
    if (!files) throw new Error(`${name} did not build.`);
    const bundle = [...files.values()].join("");
    return [
      { name: `reload under dev, ${name}`, value: await reloadMs(dir), unit: "ms" },
      { name: `build, ${name}`, value: median(times), unit: "ms" },
      { name: `bundle, ${name}`, value: Buffer.byteLength(bundle) / 1000, unit: "KB" },
      { name: `bundle gzipped, ${name}`, value: gzipSync(bundle).length / 1000, unit: "KB" },
    ];
  });

export async function measureBuilds(apiUrl: string): Promise<Row[]> {
  return [
    ...(await measureBuild("Petstore", petstoreProject(apiUrl))),
    ...(await measureBuild("GitHub", githubProject(apiUrl, "default", "auto"))),
  ];
}
