import { afterAll, expect, test } from "vitest";
import { startRuntime } from "../../../src/cli/workerd/runtime.ts";
import { buildProject } from "../../../src/compiler/build.ts";
import { connect, tokenIn } from "../../support/clients.ts";
import { OWNER_KEY, sha256 } from "../../support/postern.ts";
import { inProject } from "../../support/project.ts";
import { startUpstream } from "../../support/upstream.ts";

/** Around the built Worker: a clock that can be put forward, objects that can be looked into, and ones that fail. */
const HARNESS = `
import worker, * as built from "./index.js";
export * from "./index.js";
const realNow = Date.now;
let ahead = 0, isDown = false, isDeaf = false;
Date.now = () => realNow() + ahead;
const inspectable = (Base) => class extends Base {
  async rowsAfterAlarm() { await this.alarm(); return [...this.ctx.storage.kv.list()].map(([row]) => row); }
};
export class Limiter extends inspectable(built.Limiter) {
  admit(application) { if (isDown) throw new Error("down"); return super.admit(application); }
}
export class Confirmation extends inspectable(built.Confirmation) {}
export class SseSession extends inspectable(built.SseSession) {
  webSocketClose(socket) { if (!isDeaf) return super.webSocketClose(socket); }
}
export default {
  fetch(request, env, context) {
    const { pathname, searchParams } = new URL(request.url);
    if (pathname !== "/harness") return worker.fetch(request, env, context);
    ahead += Number(searchParams.get("forward"));
    isDown = searchParams.has("down");
    isDeaf = searchParams.has("deaf");
    return new Response();
  },
};`;

const MINUTE = 60_000;
const upstream = await startUpstream();
const http = { url: upstream.url };
const tools = [
  { name: "scarce", http, rateLimit: { perMinute: 2, perDay: 3 } },
  { name: "guarded", http: { ...http, method: "POST" }, confirm: true },
  { name: "approved", http: { ...http, method: "PUT" }, confirm: { by: "person" } },
];
const { files } = await inProject({ "specs/a.json": { specVersion: 1, tools } }, (dir) => buildProject(dir));
const { url, miniflare } = await startRuntime({
  files: new Map([["harness.js", HARNESS], ...files]),
  vars: { POSTERN_KEY: OWNER_KEY, POSTERN_SSE_IDLE_SECONDS: "100000" },
});
const client = await connect(`${url}/a`, { key: OWNER_KEY });
afterAll(() => Promise.all([client.close(), miniflare.dispose(), upstream.close()]));

const forward = (ms) => fetch(`${url}/harness?forward=${ms}`);
const object = async (binding, name) => (await miniflare.getDurableObjectNamespace(binding)).getByName(name);
const admitted = async () => !(await client.call("scarce")).isError;

test("windows slide, and an idle limiter deletes its rows", async () => {
  const outcomes = [];
  for (const wait of [0, 40_000, 0, 21_000, 2 * MINUTE, 24 * 60 * MINUTE]) {
    await forward(wait);
    outcomes.push(await admitted());
  }
  expect(outcomes).toEqual([true, true, false, true, false, true]);

  const limiter = await object("LIMITER", `key:${sha256(OWNER_KEY)}`);
  expect([...(await limiter.rowsAfterAlarm())]).toEqual(["usage:a/scarce"]);
  await forward(24 * 60 * MINUTE);
  expect([...(await limiter.rowsAfterAlarm())]).toEqual([]);
});

test("a lost lease expires, and a revocation does not", async () => {
  const limiter = await object("LIMITER", "lost");
  const admit = async () =>
    (await limiter.admit({ tool: "t", total: { concurrency: 1 }, leaseMs: MINUTE })).status;
  expect([await admit(), await admit()]).toEqual(["admitted", "limited"]);
  await forward(MINUTE);
  expect(await admit()).toBe("admitted");

  await limiter.revoke();
  await forward(48 * 60 * MINUTE);
  expect([...(await limiter.rowsAfterAlarm())]).toEqual(["revoked"]);
});

test("a confirmation expires, and leaves nothing stored", async () => {
  const confirmation = tokenIn(await client.call("guarded"));
  await forward(10 * MINUTE);
  expect((await client.call("guarded", { confirmation })).text).toMatch(/has expired/);
  expect(upstream.requests.filter(({ method }) => method === "POST")).toEqual([]);
  expect([...(await (await object("CONFIRMATIONS", confirmation)).rowsAfterAlarm())]).toEqual([]);
});

test("an approval in the last minute leaves time to use it", async () => {
  const confirmation = tokenIn(await client.call("approved"));
  await forward(59 * MINUTE);
  await (await object("CONFIRMATIONS", confirmation)).decide("approve", "finance");
  await forward(9 * MINUTE);
  expect((await client.call("approved", { confirmation })).isError).toBe(false);
});

async function openSession() {
  const response = await fetch(`${url}/a/sse`, { headers: { "x-api-key": OWNER_KEY } });
  const events = response.body.pipeThrough(new TextDecoderStream()).getReader();
  const [, id] = /sessionId=(\w+)/.exec((await events.read()).value);
  const session = await object("SESSIONS", id);
  return { events, rowsAfterAlarm: async () => [...(await session.rowsAfterAlarm())] };
}

test("an event stream ends after a day", async () => {
  const { events, rowsAfterAlarm } = await openSession();
  await forward((24 * 60 - 1) * MINUTE);
  // Two keep-alives, so that at least one was sent at the new time.
  expect([(await events.read()).done, (await events.read()).done]).toEqual([false, false]);
  await forward(MINUTE);
  await expect.poll(async () => (await events.read()).done, { timeout: 10_000 }).toBe(true);
  await expect.poll(rowsAfterAlarm, { timeout: 10_000 }).toEqual([]);
});

test("the alarm keeps an open session, and clears one whose stream went without a word", async () => {
  await fetch(`${url}/harness?deaf`);
  const { events, rowsAfterAlarm } = await openSession();
  const slots = await object("LIMITER", `sessions:key:${sha256(OWNER_KEY)}`);
  const takeOnlySlot = async () =>
    (await slots.admit({ tool: "", total: { concurrency: 1 }, leaseMs: 0 })).status;
  expect([await rowsAfterAlarm(), await takeOnlySlot()]).toEqual([["opening", "slot"], "limited"]);
  await events.cancel();
  await expect.poll(rowsAfterAlarm, { timeout: 10_000 }).toEqual([]);
  expect(await takeOnlySlot()).toBe("admitted");
});

test("a call is refused when the limiter fails", async () => {
  upstream.requests.length = 0;
  await fetch(`${url}/harness?down`);
  expect([(await client.call("scarce")).text, upstream.requests]).toEqual([
    expect.stringMatching(/limiter could not be reached/),
    [],
  ]);
});
