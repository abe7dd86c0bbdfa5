// How quickly a month of activity is read. Takes the month's number of calls.
import { setTimeout } from "node:timers/promises";
import { buildWorker, OWNER_KEY, wrapWorker } from "./harness/project.ts";
import { median } from "./harness/statistics.ts";
import { packWorker } from "./harness/workerd.ts";

const CALLS = Number(process.argv[2] ?? 100_000);
const CALLERS = 10;
const BATCH = 10_000;
const MONTH_MS = 29 * 86_400_000;

/** In front of the built Worker: a way to hand a caller's object calls that are in the past. */
const SEEDER = `
import worker from "./built.js";
export * from "./built.js";
export default {
  async fetch(request, env, ctx) {
    const name = new URL(request.url).searchParams.get("seed");
    if (!name) return worker.fetch(request, env, ctx);
    await env.LIMITER.getByName(name).end(await request.text());
    return new Response();
  },
};`;

// No call is made to this address.
const spec = { specVersion: 1, tools: [{ name: "tool_0", http: { url: "http://127.0.0.1:9" } }] };
const built = await buildWorker({ "specs/api.json": spec });
const files = wrapWorker(built, SEEDER);
const worker = await (await packWorker({ files, vars: { POSTERN_KEY: OWNER_KEY } })).start();

const each = CALLS / CALLERS;
const startedAt = Date.now() - MONTH_MS;
const endingOf = (caller: string, index: number) => ({
  entry: {
    id: `${index.toString(36).padStart(6, "0")}${caller}`,
    time: Math.round(startedAt + ((index + 1) / each) * MONTH_MS),
    caller,
    server: "api",
    tool: `tool_${index % 7}`,
    outcome: index % 50 ? "ok" : "upstream_error",
    status: index % 50 ? 200 : 503,
    method: "GET",
    path: `/things/${index}`,
    ms: index % 300,
  },
});
for (let number = 0; number < CALLERS; number++) {
  for (let from = 0; from < each; from += BATCH) {
    const length = Math.min(BATCH, each - from);
    const endings = Array.from({ length }, (_, index) => endingOf(`bot${number}`, from + index));
    await fetch(`${worker.url}/?seed=key:${number}`, { method: "POST", body: JSON.stringify(endings) });
  }
}
await setTimeout(2000);

const READS = {
  "The newest 100": "/admin/activity",
  "A filter that matches nothing": "/admin/activity?tool=none",
  "The page, for 24 hours": "/console/view?view=activity",
  "The page, for 30 days": "/console/view?view=activity&period=30d",
};
console.log(
  `${CALLS} calls by ${CALLERS} callers\n\n| Read | CPU, of the Worker and all objects |\n| --- | --- |`,
);
for (const [name, path] of Object.entries(READS)) {
  const runs = [];
  while (runs.length < 3) {
    const before = worker.cpuMicros();
    const response = await fetch(worker.url + path, { headers: { "x-api-key": OWNER_KEY } });
    const text = await response.text();
    if (!response.ok) throw new Error(text);
    // The kernel brings a thread's time up to date when it goes to sleep.
    await setTimeout(10);
    runs.push((worker.cpuMicros() - before) / 1000);
  }
  console.log(`| ${name} | ${median(runs).toFixed(0)} ms |`);
}
await worker.stop();
