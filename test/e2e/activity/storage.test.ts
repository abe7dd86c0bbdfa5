import { setTimeout as sleep } from "node:timers/promises";
import { afterAll, expect, test } from "vitest";
import { activityOf, askActivity, loggedCalls } from "../../support/activity.ts";
import { keyEntry, keyOf } from "../../support/identities.ts";
import { callMessage, sha256, startPostern } from "../../support/postern.ts";
import { startUpstream } from "../../support/upstream.ts";

/** Around the built Worker: a clock that can be put forward, counts of what is billed, and requests that are staged. */
const HARNESS = `
import worker, * as built from "./built.js";
export * from "./built.js";
const realNow = Date.now;
let ahead = 0, staged = {}, billed = { requests: 0, rows: 0 };
Date.now = () => realNow() + ahead;
export class Limiter extends built.Limiter {
  constructor(ctx, env) {
    for (const [row, value] of Object.entries(staged.stored?.[ctx.id.name] ?? {})) ctx.storage.kv.put(row, value);
    super(ctx, env);
    const { kv, sql } = ctx.storage, put = kv.put.bind(kv), exec = sql.exec.bind(sql);
    kv.put = (...args) => (billed.rows++, put(...args));
    sql.exec = (...args) => { const cursor = exec(...args); billed.rows += cursor.rowsWritten; return cursor; };
  }
  admitJson(json) { billed.requests++; if (staged.admissions) throw new Error("down"); return super.admitJson(json); }
  end(json) {
    billed.requests++;
    if (!staged.ends) super.end(json);
    if (staged.answers-- > 0) throw new Error("down");
  }
  put(row, value) { this.ctx.storage.kv.put(row, value); }
  async storedAfterAlarm() {
    await this.alarm();
    const tables = this.ctx.storage.sql.exec("SELECT name FROM sqlite_master WHERE name LIKE 'activity%'");
    return [...[...this.ctx.storage.kv.list()].map(([row]) => row), ...[...tables].map(({ name }) => name)].join();
  }
}
export default {
  async fetch(request, env, context) {
    if (new URL(request.url).pathname !== "/harness") return worker.fetch(request, env, context);
    const { forward = 0, ...asked } = await request.json(), answer = Response.json(billed);
    [ahead, staged, billed] = [ahead + forward, asked, { requests: 0, rows: 0 }];
    return answer;
  },
};`;

const DAY = 86_400_000;
const upstream = await startUpstream();
const tools = [
  { name: "read", http: { url: upstream.url } },
  { name: "write", http: { method: "POST", url: upstream.url } },
];
const spec = { specVersion: 1, defaults: { rateLimit: { perMinute: 1000 } }, tools };
const keys = [
  ...["thrifty", "flooder", "evicted", "old", "idle"].map((name) => keyEntry(name)),
  ...["unlimited", "repeated"].map((name) => keyEntry(name, { servers: ["free"], rateLimit: "off" })),
];
const postern = await startPostern(
  {
    "specs/shop.json": spec,
    "specs/free.json": { specVersion: 1, tools },
    "postern.yaml": { keys, activity: { days: 10 } },
  },
  { wrapper: HARNESS },
);
afterAll(() => Promise.all([postern.close(), upstream.close()]));

const harness = async (asked = {}) =>
  (await fetch(`${postern.url}/harness`, { method: "POST", body: JSON.stringify(asked) })).json();
const idOf = (name) => `key:${sha256(keyOf(name))}`;
const objectNamed = async (name) =>
  (await postern.miniflare.getDurableObjectNamespace("LIMITER")).getByName(name);
const post = async (caller, body, server = "shop") =>
  (await postern.post(server, body, { "x-api-key": keyOf(caller) })).text();

test("a call costs two requests and two rows, and a block of 64 one row more", async () => {
  await post("thrifty", callMessage("write"));
  await loggedCalls(postern, { caller: "thrifty" }, 1);
  await harness();
  for (let count = 0; count < 70; count++) await post("thrifty", callMessage("write")).then(() => sleep(10));
  await loggedCalls(postern, { caller: "thrifty" }, 71);
  const { requests, rows } = await harness();
  expect(requests).toBeGreaterThanOrEqual(70);
  expect(requests).toBeLessThanOrEqual(140);
  // The block, and its table's row in the schema with that table's root.
  expect(rows - requests).toBeOneOf([1, 2, 3]);
});

test("a flood costs few requests, is counted where it is not kept, and pushes out no write", async () => {
  await post("flooder", callMessage("write"));
  await harness();
  const batch = Array.from({ length: 50 }, (_, id) => callMessage("nothing", {}, id));
  const startedAt = Date.now();
  for (let count = 0; count < 60; count++) await post("flooder", batch);
  await sleep(2500);
  const { requests } = await harness();
  expect(requests).toBeLessThanOrEqual((Date.now() - startedAt) / 2000 + 3);

  const calls = [];
  for (let cursor = ""; cursor !== null;) {
    const page = await activityOf(postern, { caller: "flooder", cursor, limit: 1000 });
    calls.push(...page.calls);
    cursor = page.nextCursor;
  }
  const { unknown_tool: kept, dropped, ok } = Object.groupBy(calls, ({ outcome }) => outcome);
  const counts = dropped.map(({ reason }) =>
    Number(/^([\d,]+) calls? not kept/.exec(reason)[1].replace(",", "")),
  );
  expect(kept.length).toBeLessThanOrEqual(1200);
  expect(counts.reduce((sum, count) => sum + count, kept.length)).toBe(3000);
  expect(ok).toMatchObject([{ tool: "write" }]);
});

test("the log outlasts its object's memory, whichever row was written last", async () => {
  let count = 0;
  for (const tool of ["write", "read", "nothing", "write", "read"]) {
    await post("evicted", callMessage(tool));
    await loggedCalls(postern, { caller: "evicted" }, ++count);
    await postern.evict("Limiter", idOf("evicted"));
  }
  const calls = await loggedCalls(postern, { caller: "evicted" }, 5);
  expect(calls.map(({ tool }) => tool)).toEqual(["read", "write", null, "read", "write"]);
});

test("calls that are delivered twice are logged once", async () => {
  await harness({ answers: 1 });
  await post("repeated", callMessage("read"), "free");
  await loggedCalls(postern, { caller: "repeated" }, 1);
  await post("repeated", callMessage("write"), "free");
  await loggedCalls(postern, { caller: "repeated", tool: "write" }, 1);
  const { calls } = await activityOf(postern, { caller: "repeated" });
  expect(calls.map(({ tool }) => tool)).toEqual(["write", "read"]);
});

test("with limits off, a write that cannot be put on record is not sent, and a read is", async () => {
  await harness({ admissions: true });
  upstream.requests.length = 0;
  expect(await post("unlimited", callMessage("write"), "free")).toMatch(
    /activity log could not be.*not sent/,
  );
  await post("unlimited", callMessage("read"), "free");
  expect(upstream.requests.map(({ method }) => method)).toEqual(["GET"]);
  await loggedCalls(postern, { caller: "unlimited" }, 2);
});

test("a write whose end is lost may have happened", async () => {
  await harness({ ends: true });
  await post("unlimited", callMessage("write"), "free");
  await sleep(500);
  await harness({ forward: 60_000 });
  expect(await loggedCalls(postern, { outcome: "interrupted" }, 1)).toMatchObject([
    { tool: "write", effect: "may have happened", status: null, ms: null },
  ]);
});

test("a usage row of 0.1.0 still counts", async () => {
  const now = Date.now() + 60_000;
  const usage = { perMinute: [[now, 600]], perDay: [[now, 600]], leases: {} };
  await harness({ stored: { [idOf("old")]: { "usage:shop/read": usage } } });
  expect(await post("old", callMessage("read"))).toContain("600 calls a minute");
});

test("calls are kept for their days and then deleted, and other rows are left alone", async () => {
  await post("idle", callMessage("write"));
  await loggedCalls(postern, { caller: "idle" }, 1);
  const [object, directory] = await Promise.all([idOf("idle"), "activity:directory"].map(objectNamed));
  await object.put("account:other", "kept");
  await harness({ forward: 9 * DAY });
  expect(await object.storedAfterAlarm()).toBe("account:other,activity_writes");
  await loggedCalls(postern, { caller: "idle" }, 1);
  await harness({ forward: 3 * DAY });
  await loggedCalls(postern, {}, 0);
  expect([await object.storedAfterAlarm(), await directory.storedAfterAlarm()]).toEqual([
    "account:other",
    "",
  ]);
});

test("switched off, it asks no object", async () => {
  const files = {
    "specs/a.json": { specVersion: 1, tools },
    "postern.yaml": "rateLimit: off\nactivity: off",
  };
  const off = await startPostern(files, { wrapper: HARNESS });
  try {
    await (await off.connect("a")).call("write");
    await sleep(300);
    const billed = await fetch(`${off.url}/harness`, { method: "POST", body: "{}" });
    expect([await billed.json(), (await askActivity(off)).status]).toEqual([{ requests: 0, rows: 0 }, 404]);
  } finally {
    await off.close();
  }
});
