import assert from "node:assert/strict";
import { buildProject } from "../../src/compiler/build.ts";
import { httpClient } from "../harness/client.ts";
import { listen } from "../harness/listen.ts";
import { buildWorker, inProject, OWNER_KEY } from "../harness/project.ts";
import { median } from "../harness/statistics.ts";
import { startWorker } from "../harness/workerd.ts";
import { call, SECRET, type Trial, withSecret, wordTool } from "./rig.ts";

/** Ten times the size may cost this many times as much. A quadratic cost would show as 100. */
const MAX_GROWTH = 25;

const items = (count: number) =>
  Array.from({ length: count }, (_, id) => ({ id, name: `Item ${id}`, email: "a@b.example" }));
const ownCpuMicros = () => Object.values(process.cpuUsage()).reduce((sum, part) => sum + part);

async function growthOf(what: string, cpuMicros: () => number, work: (scale: number) => Promise<unknown>) {
  const growths = [];
  for (let round = 0; round < 5; round++) {
    const start = cpuMicros();
    for (let turn = 0; turn < 10; turn++) await work(1);
    const middle = cpuMicros();
    await work(10);
    growths.push((10 * (cpuMicros() - middle)) / (middle - start));
  }
  const growth = median(growths);
  assert.ok(growth < MAX_GROWTH, `Ten times the ${what} cost ${growth.toFixed(1)} times as much.`);
  return `${what} ${growth.toFixed(1)}`;
}

function documentOf(operations: number) {
  const operation = (id: number) => ({
    operationId: `getThing${id}`,
    summary: `Get a thing of kind ${id}`,
    parameters: [{ name: `filter${id}`, in: "query", schema: { type: "string" } }],
  });
  const paths = Object.fromEntries(
    items(operations).map(({ id }) => [`/things${id}`, { get: operation(id) }]),
  );
  return {
    openapi: "3.1.0",
    info: { title: "A", version: "1" },
    servers: [{ url: "https://api.example" }],
    paths,
  };
}

/** CPU time grows no faster than the input. */
export const linearGrowth: Trial = async () => {
  const upstream = await listen((request, response) =>
    request.resume().on("end", () => response.end(JSON.stringify(items(Number(request.url?.split("/")[2]))))),
  );
  const item = {
    type: "object",
    properties: { id: { type: "integer" }, name: { type: "string", pattern: "^Item" }, email: {} },
  };
  const tools = [
    wordTool(upstream.url, "page", { output: { redact: ["email"], select: "[].{id: id, name: name}" } }),
    wordTool(upstream.url, "take", {
      input: {
        type: "object",
        properties: { word: { type: "string" }, items: { type: "array", items: item } },
        required: ["word"],
      },
      http: { method: "POST", body: "{{input.items}}" },
    }),
  ];
  const files = await buildWorker({
    "postern.yaml": "rateLimit: off",
    "specs/api.json": { ...withSecret(upstream.url), tools },
  });
  const worker = await startWorker({ files, vars: { POSTERN_KEY: OWNER_KEY, SECRET } });
  const ask = httpClient(`${worker.url}/api/mcp`, OWNER_KEY);
  const expect = async (isError: boolean, tool: string, input: object) =>
    assert.equal((await call(ask, tool, input)).isError, isError);
  const inWorker = (what: string, work: (scale: number) => Promise<unknown>) =>
    growthOf(what, worker.cpuMicros, work);
  const build = (files: Record<string, unknown>) =>
    inProject(files, async (dir) => assert.ok((await buildProject(dir)).files));

  try {
    const growths = [
      await inWorker("response", (scale) => expect(false, "page", { word: String(1800 * scale) })),
      await inWorker("arguments", (scale) =>
        expect(false, "take", { word: "1", items: items(2000 * scale) }),
      ),
      await inWorker("wrong arguments", (scale) =>
        expect(true, "take", { word: "1", items: Array(5000 * scale).fill(1) }),
      ),
      await growthOf("operations", ownCpuMicros, (scale) =>
        build({ "specs/a.json": documentOf(300 * scale) }),
      ),
      await growthOf("written tools", ownCpuMicros, (scale) =>
        build({
          "specs/a.json": {
            ...withSecret(upstream.url),
            tools: items(100 * scale).map(({ id }) => wordTool(upstream.url, `tool${id}`)),
          },
        }),
      ),
    ];
    return `the cost of ten times the ${growths.join(", ")}`;
  } finally {
    upstream.close();
    await worker.stop();
  }
};
