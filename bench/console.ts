// What the console's views cost in CPU time, and how close its token estimates come. Takes a document's path.
import { readFileSync } from "node:fs";
import { setTimeout } from "node:timers/promises";
import { describedTool, estimateTokens } from "../src/discovery/listing/directory.ts";
import { buildProject } from "../src/compiler/build.ts";
import { buildDirectory } from "../src/compiler/tables/directory.ts";
import { tokensOf } from "../src/compiler/tables/listing-mode.ts";
import { inProject, OWNER_KEY } from "./harness/project.ts";
import { median, quantile } from "./harness/statistics.ts";
import { packWorker } from "./harness/workerd.ts";
import { githubDocument } from "./on-demand.ts";

const ISOLATES = 5;
const VISITS = 9;
const MOST_TOOLS_COUNTED = 2000;

const project = {
  "specs/openapi/api.json": readFileSync(process.argv[2] ?? githubDocument(), "utf8"),
  // No call is made to this address.
  "specs/api.json": {
    specVersion: 1,
    api: { document: "./openapi/api.json", baseUrl: "http://127.0.0.1:9", expose: "all" },
  },
};
const { servers, files, problems } = await inProject(project, (dir) => buildProject(dir));
const [server] = servers;
if (!server || !files) throw new Error(`The build failed: ${JSON.stringify(problems.all)}`);

const before = process.cpuUsage();
buildDirectory(server);
const buildMs = Math.round(process.cpuUsage(before).user / 1000);
const kilobytes = Math.round((files.get("catalog/api/directory-0.txt")?.length ?? 0) / 1024);
console.log(`${server.tools.length} tools. The directory takes ${buildMs} ms to build, and ${kilobytes} KB.`);

const costs = [];
for (const { tool } of server.tools.slice(0, MOST_TOOLS_COUNTED)) {
  const described = describedTool(tool, (name) => server.definitions.get(name));
  const tokens = await tokensOf(described);
  costs.push({ name: tool.name, tokens, error: Math.abs(estimateTokens(described) / tokens - 1) });
}
const errors = costs.map(({ error }) => error * 100);
const [usual, high, worst] = [0.5, 0.95, 1].map((share) => quantile(errors, share).toFixed(1));
console.log(`Estimates are off by ${usual}% (median), ${high}% (95th percentile) and ${worst}% at most.`);

const bySize = costs.toSorted((a, b) => a.tokens - b.tokens);
/** In the order in which a person comes to them. The first shows what any isolate's first request costs. */
const VIEWS = {
  "`/health`": "/health",
  "Sign-in page": "/",
  Servers: "/console/view",
  "A server": "/console/view?server=api",
  Filter: "/console/view?server=api&part=list&q=list+user",
  "The median tool": `/console/view?server=api&tool=${bySize[bySize.length >> 1]?.name}`,
  "The largest tool": `/console/view?server=api&tool=${bySize.at(-1)?.name}`,
};

const packed = await packWorker({ files, vars: { POSTERN_KEY: OWNER_KEY } });
const rows = Object.entries(VIEWS).map(([name, path]) => ({ name, path, runs: [] as number[][] }));
for (let isolate = 0; isolate < ISOLATES; isolate++) {
  const worker = await packed.start();
  for (const { path, runs } of rows) {
    const visits = [];
    while (visits.length < VISITS) {
      const startedAt = worker.cpuMicros();
      const response = await fetch(worker.url + path, { headers: { "x-api-key": OWNER_KEY } });
      const text = await response.text();
      if (!response.ok) throw new Error(text);
      // The kernel brings a thread's time up to date when it goes to sleep.
      await setTimeout(10);
      visits.push((worker.cpuMicros() - startedAt) / 1000);
    }
    runs.push(visits);
  }
  await worker.stop();
}

console.log("\n| View | First in an isolate | Later |\n| --- | --- | --- |");
for (const { name, runs } of rows) {
  const first = median(runs.flatMap((visits) => visits.slice(0, 1)));
  const later = median(runs.flatMap((visits) => visits.slice(1)));
  console.log(`| ${name} | ${first.toFixed(1)} ms | ${later.toFixed(1)} ms |`);
}
