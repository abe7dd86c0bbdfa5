import assert from "node:assert/strict";
import { setTimeout as sleep } from "node:timers/promises";
import { PLATFORM } from "../../src/cli/workerd/platform.ts";
import { type Ask, httpClient, textOf } from "../harness/client.ts";
import { buildWorker, OWNER_KEY, type ProjectFiles, wrapWorker } from "../harness/project.ts";
import type { Row } from "../harness/statistics.ts";
import { startWorker } from "../harness/workerd.ts";
import { API_TOKEN } from "./api.ts";
import { KEY, project } from "./projects.ts";
import { succeeded } from "./sides.ts";

/** Far above all else that a call waits for here, so a call's time divided by it counts its round trips. */
const TRIP_MS = 400;
/** Longer than an isolate trusts that a key is not revoked. */
const PAUSE_MS = 5500;

/** In front of the built Worker: each of its requests to a Durable Object takes `TRIP_MS`. */
const DISTANT = `
import worker from "./built.js";
export * from "./built.js";
const distant = (namespace) => ({
  getByName: (name) => new Proxy({}, {
    get: (_, method) => method === "then" ? undefined : async (...args) => {
      await scheduler.wait(${TRIP_MS});
      return namespace.getByName(name)[method](...args);
    },
  }),
});
const NAMES = ${JSON.stringify(Object.keys(PLATFORM.durableObjects))};
export default {
  fetch: (request, env, ctx) =>
    worker.fetch(request, { ...env, ...Object.fromEntries(NAMES.map((name) => [name, distant(env[name])])) }, ctx),
};`;

function projectFor(apiUrl: string): ProjectFiles {
  const http = { url: `${apiUrl}/1`, headers: { Authorization: "Bearer {{secrets.API_TOKEN}}" } };
  const write = { description: "Writes.", http: { ...http, method: "POST" } };
  const tools = [
    { name: "read", description: "Reads.", http },
    { name: "write", ...write },
    { name: "guarded", ...write, confirm: true },
  ];
  const files = project(apiUrl, "default", { listing: "search", tools });
  const spec = files["specs/api.json"] as object;
  const secrets = [{ name: "API_TOKEN", hosts: [new URL(apiUrl).host], perCaller: true }];
  return {
    ...files,
    "specs/shared.json": { ...spec, rateLimit: { perMinute: 100 } },
    "specs/personal.json": { ...spec, secrets },
  };
}

/** How many Durable Object requests each kind of call waits for, one after another, under default limits. */
export async function measureRoundTrips(apiUrl: string): Promise<Row[]> {
  const built = await buildWorker(projectFor(apiUrl));
  const files = wrapWorker(built, DISTANT);
  const vars = { POSTERN_KEY: OWNER_KEY, POSTERN_STORAGE_KEY: OWNER_KEY, API_TOKEN };
  const worker = await startWorker({ files, vars });
  const at = (server: string, key = KEY) => httpClient(`${worker.url}/${server}/mcp`, key, "2026");
  const api = at("api");

  const rows: Row[] = [];
  async function count<T>(name: string, work: () => Promise<T>): Promise<T> {
    const startedAt = performance.now();
    const result = await work();
    rows.push({ name, value: Math.floor((performance.now() - startedAt) / TRIP_MS), unit: "round trips" });
    return result;
  }
  const use = (name: string, input: object, ask = api) => ask("tools/call", { name, arguments: input });
  const read = (ask: Ask) => use("call_read_tool", { name: "read" }, ask).then(succeeded);
  const guarded = (input: object) => use("call_write_tool", { name: "guarded", arguments: input });
  const script = (code: string) => use("run_read_script", { code }).then(succeeded);

  await read(api);
  await count("list", () => api("tools/list"));
  await count("search", () => use("search_tools", { query: "read" }).then(succeeded));
  await count("read", () => read(api));
  await count("write", () => use("call_write_tool", { name: "write" }).then(succeeded));
  await count("read with a shared rateLimit", () => read(at("shared")));
  const asked = await count("guarded write, asking", () => guarded({}));
  const confirmation = /confirmation: (\S+)$/.exec(textOf(asked))?.[1];
  assert.ok(confirmation, textOf(asked));
  await count("guarded write, confirming", () => guarded({ confirmation }).then(succeeded));
  await count("script of 6 calls in turn", () =>
    script(`for (let n = 6; n--; ) await call("read"); return 1`),
  );
  await count("script of 6 calls at once", () =>
    script(`await Promise.all([1, 2, 3, 4, 5, 6].map(() => call("read"))); return 1`),
  );

  await fetch(`${worker.url}/personal/credentials/API_TOKEN`, {
    method: "PUT",
    headers: { "x-api-key": KEY },
    body: API_TOKEN,
  });
  await count("read with a stored credential, first", () => read(at("personal")));
  await count("read with a stored credential, again", () => read(at("personal")));
  await sleep(PAUSE_MS);
  await count("read after a pause", () => read(api));
  await count("read after a pause, with the owner key", () => read(at("api", OWNER_KEY)));
  await worker.stop();
  return rows;
}
