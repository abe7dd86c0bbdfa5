import assert from "node:assert/strict";
import { once } from "node:events";
import { rmSync } from "node:fs";
import { startRuntime, WORKER_NAME } from "../../src/cli/workerd/runtime.ts";
import { type Ask, httpClient, textOf } from "../harness/client.ts";
import { listen } from "../harness/listen.ts";
import { buildWorker, OWNER_KEY, type ProjectFiles } from "../harness/project.ts";
import { folderInMemory } from "../harness/workerd.ts";

/** `quick` is what `npm test` runs. */
export type Size = "quick" | "full";

/** Throws on any breach, and otherwise says what it saw. */
export type Trial = (size: Size) => Promise<string>;

export const SECRET = "stress+Secret/0a9Zk7Qm2Xw5=";

/** A hang is a breach too. Long enough for any machine. */
export function inTime<T>(what: string, work: Promise<T>, ms = 30_000): Promise<T> {
  const late = Promise.withResolvers<never>();
  const timer = setTimeout(() => late.reject(new Error(`${what} got no answer within ${ms} ms.`)), ms);
  return Promise.race([work, late.promise]).finally(() => clearTimeout(timer));
}

export async function call(ask: Ask, name: string, input: object = {}) {
  const answer = await inTime(name, ask("tools/call", { name, arguments: input }));
  return { isError: Boolean(answer.error ?? answer.result?.isError), text: textOf(answer) };
}

/** The parts of a spec whose tools send `SECRET` to `upstream`. */
export const withSecret = (upstream: string) => ({
  specVersion: 1,
  secrets: [{ name: "SECRET", hosts: [new URL(upstream).host] }],
});

/** A tool that takes one word, and requests `<upstream>/<name>/<word>`. */
export const wordTool = (
  upstream: string,
  name: string,
  more: { http?: object; [key: string]: unknown } = {},
) => ({
  name,
  description: "A tool under stress.",
  input: { type: "object", properties: { word: { type: "string" } }, required: ["word"] },
  ...more,
  http: {
    url: `${upstream}/${name}/{{input.word}}`,
    headers: { "X-Key": "{{secrets.SECRET}}" },
    ...more.http,
  },
});

export type Rig = Awaited<ReturnType<typeof startRig>>;

/** Runs `work` against the built project, held to Cloudflare's 128 MB by a workerd that can do so. */
export async function withRig<T>(
  project: ProjectFiles,
  work: (rig: Rig) => Promise<T>,
  vars = {},
): Promise<T> {
  const rig = await startRig(project, vars);
  try {
    const result = await work(rig);
    assert.deepEqual(rig.breaches.slice(0, 3), [], "The log holds a fault or a secret.");
    return result;
  } finally {
    await rig.close();
  }
}

async function startRig(project: ProjectFiles, vars: Record<string, string>) {
  const inspector = await listen();
  inspector.close();
  const breaches: string[] = [];
  const stateDir = folderInMemory();
  const { url, miniflare } = await startRuntime({
    files: await buildWorker({ "postern.yaml": "rateLimit: off", ...project }),
    vars: { POSTERN_KEY: OWNER_KEY, SECRET, ...vars },
    stateDir,
    onLog: (line) => /"fault"|uncaught|memory|stress.Secret/i.test(line) && breaches.push(line),
    extra: { inspectorPort: inspector.port, unsafeRuntimeEnv: { WORKERD_ISOLATE_MEMORY_MB: "128" } },
  });
  return {
    url,
    breaches,
    ask: httpClient(`${url}/api/mcp`, OWNER_KEY),
    evict: (className: string, name: string) =>
      miniflare.unsafeEvictDurableObject(WORKER_NAME, className, { name, webSockets: "hibernate" }),
    heapMegabytes: () =>
      inTime("The inspector", heapMegabytes(`ws://127.0.0.1:${inspector.port}/core:user:${WORKER_NAME}`)),
    close: () => miniflare.dispose().finally(() => rmSync(stateDir, { recursive: true })),
  };
}

/** What the isolate still holds after a full collection, which taking a snapshot forces. */
async function heapMegabytes(inspectorUrl: string): Promise<number> {
  const socket = new WebSocket(inspectorUrl);
  await once(socket, "open");
  const command = (id: number, method: string) =>
    new Promise<Record<string, number>>((resolve) => {
      socket.onmessage = ({ data }) => data.startsWith(`{"id":${id},`) && resolve(JSON.parse(data).result);
      socket.send(JSON.stringify({ id, method }));
    });
  await command(1, "HeapProfiler.takeHeapSnapshot");
  const { usedSize = NaN, backingStorageSize = 0 } = await command(2, "Runtime.getHeapUsage");
  socket.close();
  return (usedSize + backingStorageSize) / 1024 / 1024;
}
