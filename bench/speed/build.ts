import { gzipSync } from "node:zlib";
import { buildProject } from "../../src/compiler/build.ts";
import { inProject, type ProjectFiles } from "../harness/project.ts";
import { median, type Row } from "../harness/statistics.ts";
import { githubProject, petstoreProject } from "./projects.ts";

const BUILDS = 3;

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
