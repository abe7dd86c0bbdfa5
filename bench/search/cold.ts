import { readdirSync, readFileSync } from "node:fs";
import { startRuntime } from "../../src/cli/runtime.ts";
import { buildProject } from "../../src/compiler/build.ts";
import type { WorkerFiles } from "../../src/compiler/emit.ts";
import { withDocument } from "./project.ts";

const KEY = "owner-key-for-the-search-benchmark";
const ISOLATES = 9;
const WARM_SEARCHES = 50;

const call = (query: string) => ({
  method: "tools/call",
  params: { name: "search_tools", arguments: { query } },
});

/** The CPU time, in ms, of the main thread of this process's workerd. Linux only. */
function workerdClock(): () => number {
  const children = readdirSync("/proc/self/task").flatMap((thread) =>
    readFileSync(`/proc/self/task/${thread}/children`, "utf8").split(" ").filter(Boolean),
  );
  const pid = children.findLast((child) => readFileSync(`/proc/${child}/comm`, "utf8").includes("workerd"));
  return () => Number.parseInt(readFileSync(`/proc/${pid}/schedstat`, "utf8")) / 1e6;
}

/** The CPU time of each message, sent in turn to a new isolate. */
async function costsOf(files: WorkerFiles, messages: object[]): Promise<number[]> {
  const { url, miniflare } = await startRuntime({ files, vars: { POSTERN_KEY: KEY } });
  try {
    const clock = workerdClock();
    const costs: number[] = [];
    for (const message of messages) {
      const before = clock();
      const response = await fetch(`${url}/api/mcp`, {
        method: "POST",
        headers: {
          authorization: `Bearer ${KEY}`,
          "content-type": "application/json",
          accept: "application/json, text/event-stream",
        },
        body: JSON.stringify({ jsonrpc: "2.0", id: 1, ...message }),
      });
      const text = await response.text();
      if (!text.includes('"result"') || text.includes('"isError":true')) throw new Error(text);
      // The kernel brings a thread's time up to date when it goes to sleep.
      await new Promise((resolve) => setTimeout(resolve, 5));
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
  const index = [...files].filter(([path]) => /\/(?:terms|exact|names|hits)-\d+\.txt$/.test(path));
  const megabytes = index.reduce((sum, [, text]) => sum + text.length, 0) / 2 ** 20;

  const runs = {
    first: [] as number[],
    ping: [] as number[],
    afterPing: [] as number[],
    warm: [] as number[],
  };
  for (let isolate = 0; isolate < ISOLATES; isolate++) {
    const [first = NaN, ...later] = await costsOf(files, Array(WARM_SEARCHES).fill(call(query)));
    const [ping = NaN, afterPing = NaN] = await costsOf(files, [{ method: "ping" }, call(query)]);
    runs.first.push(first);
    runs.warm.push(median(later));
    runs.ping.push(ping);
    runs.afterPing.push(afterPing);
  }
  const figures = Object.values(runs).map((costs) => `${median(costs).toFixed(1)} ms`);
  console.log(`| ${name} | ${megabytes.toFixed(1)} MB | ${figures.join(" | ")} |`);
}
