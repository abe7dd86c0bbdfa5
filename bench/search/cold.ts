import { readdirSync, readFileSync } from "node:fs";
import { setTimeout } from "node:timers/promises";
import { startRuntime } from "../../src/cli/workerd/runtime.ts";
import { PLATFORM } from "../../src/cli/workerd/platform.ts";
import { buildProject } from "../../src/compiler/build.ts";
import type { WorkerFiles } from "../../src/compiler/emit.ts";
import { withDocument } from "./project.ts";

const KEY = "owner-key-for-the-search-benchmark";
const ISOLATES = 9;
const SEARCHES = 8;
const REVISIONS = ["2025-11-25", "2026-07-28"];

/** What the local runtime costs by itself, with the Worker that Miniflare puts in front of ours. */
const EMPTY_WORKER: WorkerFiles = new Map([
  [
    "index.js",
    Object.values(PLATFORM.durableObjects)
      .map((name) => `export class ${name} {}`)
      .join("") +
      `export default { fetch: async (request) => Response.json({ result: await request.json() }) };`,
  ],
]);

function searchRequest(query: string, revision: string): RequestInit {
  const _meta = {
    "io.modelcontextprotocol/protocolVersion": revision,
    "io.modelcontextprotocol/clientInfo": { name: "bench", version: "1" },
    "io.modelcontextprotocol/clientCapabilities": {},
  };
  const params = { name: "search_tools", arguments: { query }, ...(revision >= "2026" && { _meta }) };
  return {
    method: "POST",
    headers: {
      authorization: `Bearer ${KEY}`,
      "content-type": "application/json",
      accept: "application/json, text/event-stream",
      "mcp-protocol-version": revision,
      "mcp-method": "tools/call",
      "mcp-name": params.name,
    },
    body: JSON.stringify({ jsonrpc: "2.0", id: 1, method: "tools/call", params }),
  };
}

/** The CPU time, in ms, of the main thread of this process's workerd. Linux only. */
function workerdClock(): () => number {
  const children = readdirSync("/proc/self/task").flatMap((thread) =>
    readFileSync(`/proc/self/task/${thread}/children`, "utf8").split(" ").filter(Boolean),
  );
  const pid = children.findLast((child) => readFileSync(`/proc/${child}/comm`, "utf8").includes("workerd"));
  return () => Number.parseInt(readFileSync(`/proc/${pid}/schedstat`, "utf8")) / 1e6;
}

/** The CPU time of a new isolate's first request and of those that follow. */
async function costsOf(files: WorkerFiles, request: RequestInit): Promise<number[]> {
  const { url, miniflare } = await startRuntime({ files, vars: { POSTERN_KEY: KEY } });
  try {
    const clock = workerdClock();
    const costs: number[] = [];
    while (costs.length < SEARCHES) {
      const before = clock();
      const text = await (await fetch(`${url}/api/mcp`, request)).text();
      if (!text.includes('"result"') || text.includes('"isError":true')) throw new Error(text);
      // The kernel brings a thread's time up to date when it goes to sleep.
      await setTimeout(5);
      costs.push(clock() - before);
    }
    return costs;
  } finally {
    await miniflare.dispose();
  }
}

const median = (numbers: number[]) => numbers.toSorted((a, b) => a - b)[numbers.length >> 1] ?? NaN;

export async function printCosts(name: string, document: string, query: string): Promise<void> {
  const { files, problems } = await withDocument(document, buildProject);
  if (!files) throw new Error(`${name} did not build: ${JSON.stringify(problems.all)}`);
  const index = [...files].filter(([path]) => /\/(?:terms|exact|names|hits|shapes)-\d+\.txt$/.test(path));
  const megabytes = index.reduce((sum, [, text]) => sum + text.length, 0) / 2 ** 20;

  for (const revision of REVISIONS) {
    const request = searchRequest(query, revision);
    const columns: number[][] = [[], [], [], []];
    for (let isolate = 0; isolate < ISOLATES; isolate++) {
      const [first = NaN, ...later] = await costsOf(files, request);
      const [emptyFirst = NaN, ...emptyLater] = await costsOf(EMPTY_WORKER, request);
      [first, emptyFirst, median(later), median(emptyLater)].forEach((cost, at) => columns[at]?.push(cost));
    }
    const figures = columns.map((costs) => `${median(costs).toFixed(1)} ms`);
    console.log(`| ${name} | ${megabytes.toFixed(1)} MB | ${revision} | ${figures.join(" | ")} |`);
  }
}
