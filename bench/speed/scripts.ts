import { type Ask, sseClient } from "../harness/client.ts";
import { cpuMicrosOf } from "../harness/serving.ts";
import { folderInMemory } from "../harness/workerd.ts";
import { startExecutor } from "../tasks/sides/executor.ts";
import { API_TOKEN } from "./api.ts";
import { inWorker, once, over } from "./in-worker.ts";
import { peerCase } from "./peer.ts";
import { apiAt, KEY, petstoreProject, project } from "./projects.ts";
import { calling, CALLS, packPostern } from "./sides.ts";
import type { Case, Timed } from "./warm.ts";

const operation = (operationId: string, name: string) => ({
  operationId,
  tags: ["pets"],
  parameters: [{ name, in: "path", required: true, schema: { type: "integer" } }],
  responses: {
    200: { description: "Done.", content: { "application/json": { schema: { type: "object" } } } },
  },
});
const STATUS = { type: "object", properties: { status: { type: "string" } } };
const DOCUMENT = {
  openapi: "3.0.3",
  info: { title: "Pets", version: "1" },
  paths: {
    "/pages/{page}/medium": { get: operation("readPage", "page") },
    "/pets/{id}": {
      post: {
        ...operation("setStatus", "id"),
        requestBody: { required: true, content: { "application/json": { schema: STATUS } } },
      },
    },
  },
};

/** Reads three pages of 100 KB, and changes 20 of their records. Each side has its own way to make a call. */
const job = (readPage: string, setStatus: string) => `
  const pets = [];
  for (const page of [1, 2, 3]) pets.push(...${readPage}.items);
  let sum = 0;
  for (const { id } of pets.filter((pet) => pet.status === "available").slice(0, 20)) sum += ${setStatus}.id;
  return pets.length + " read, " + sum`;
const JOB_DONE = /^"?1\d{3} read, 190\b/;

const OUR_JOB = job(
  `(await call("readPage", { page }))`,
  `(await call("setStatus", { id, status: "sold" }))`,
);
const EXECUTOR_JOB = job(
  `(await tools.api.org.main.pets.readPage({ page })).data`,
  `(await tools.api.org.main.pets.setStatus({ id, body: { status: "sold" } })).data`,
);

function executorCase(apiUrl: string): Case<Timed> {
  async function start() {
    const access = {
      name: "api",
      baseUrl: apiUrl,
      document: JSON.stringify(DOCUMENT),
      scheme: "Bearer",
      token: API_TOKEN,
    };
    const { client, pid, stop } = await startExecutor([access], folderInMemory());
    const ask: Ask = async (_method, params) => ({
      id: 0,
      result: (await client.callTool(params as never)) as never,
    });
    return { ask, cpuMicros: () => cpuMicrosOf(pid), stop };
  }
  const exchange = calling("execute", { code: EXECUTOR_JOB }, JOB_DONE);
  return { name: "the same in executor", prepare: async () => start, exchange };
}

const fetchingPets = (count: number) =>
  calling(
    "run_read_script",
    {
      code: `const pets = Array.from({ length: ${count} }, (_, petId) => call("getPetById", { petId })); return (await Promise.all(pets)).length`,
    },
    new RegExp(`^${count}$`),
  );

export function scriptCases(apiUrl: string): Case<Timed>[] {
  const petstore = once(() => packPostern(petstoreProject(apiUrl, "off", "search")));
  const spec = { api: apiAt(apiUrl), listing: "search" };
  const pets = once(() => packPostern(project(apiUrl, "raised", spec, DOCUMENT)));
  const ourJob = calling("run_write_script", { code: OUR_JOB }, JOB_DONE);
  return [
    inWorker("script with no call", petstore, calling("run_read_script", { code: "return 1" }, /^1$/)),
    inWorker("script of 50 calls", petstore, fetchingPets(50)),
    inWorker("2026 script of 50 calls", petstore, fetchingPets(50), over("2026")),
    inWorker("script of 50 calls over SSE", petstore, fetchingPets(50), (origin) =>
      sseClient(`${origin}/api/sse`, KEY),
    ),
    inWorker("script of 500 calls", petstore, fetchingPets(500)),
    peerCase(apiUrl, "call, peer, beside scripts", CALLS.peer),
    inWorker("script of 3 pages and 20 writes", pets, ourJob),
    executorCase(apiUrl),
  ];
}
