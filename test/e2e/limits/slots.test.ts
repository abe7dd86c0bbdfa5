import { setTimeout as sleep } from "node:timers/promises";
import { afterAll, beforeEach, expect, test } from "vitest";
import { tokenIn } from "../../support/clients.ts";
import { bearer, keyEntry, keyOf } from "../../support/identities.ts";
import { callMessage, OWNER_KEY, startPostern } from "../../support/postern.ts";
import { startUpstream } from "../../support/upstream.ts";

/** Around the built Worker: a limiter whose next admissions can be held up, or made to fail. */
const HARNESS = `
import worker from "./built.js";
export * from "./built.js";
let faults = [];
const fail = (fault) => { throw Object.assign(new Error("down"), fault); };
const flaky = (stub) => ({
  isRevoked: () => stub.isRevoked(),
  end: async (endings) => (faults[0]?.ends ? fail(faults.shift()) : stub.end(endings)),
  async admitJson(json) {
    const fault = faults.shift();
    if (fault?.delayMs) await scheduler.wait(fault.delayMs);
    else if (fault) fail(fault);
    return stub.admitJson(json);
  },
  admit: (application) => stub.admit(application),
});
export default {
  async fetch(request, env, context) {
    if (new URL(request.url).pathname === "/faults") return Response.json((faults = await request.json()));
    const LIMITER = { getByName: (name) => flaky(env.LIMITER.getByName(name)) };
    return worker.fetch(request, { ...env, LIMITER }, context);
  },
};`;

const ok = () => ({ json: "ok" });
const upstream = await startUpstream(ok);
const input = { type: "object", properties: { text: { type: "string" } } };
const write = (name, more = {}) => ({
  name,
  input,
  http: { method: "POST", url: `${upstream.url}/${name}`, body: { text: "{{input.text}}" } },
  ...more,
});
const tools = [
  write("single", { rateLimit: { concurrency: 1 } }),
  write("free", { rateLimit: "off" }),
  write("daily", { confirm: true, rateLimit: { perDay: 1 } }),
  write("approved", { confirm: { by: "person" }, rateLimit: { perDay: 1 } }),
];
const postern = await startPostern(
  {
    "specs/shop.json": { specVersion: 1, tools },
    "specs/quota.json": { specVersion: 1, rateLimit: { perDay: 1 }, tools },
    "postern.yaml": {
      keys: [keyEntry("finance", { approver: true }), keyEntry("poller", { rateLimit: { perDay: 3 } })],
    },
  },
  { wrapper: HARNESS },
);
const client = await postern.connect("shop");
afterAll(() => Promise.all([postern.close(), upstream.close()]));
beforeEach(() => {
  upstream.requests.length = postern.logs.length = 0;
  upstream.answer = ok;
});

const eventually = (read) => expect.poll(read, { timeout: 20_000 });
const setFaults = (...faults) =>
  fetch(`${postern.url}/faults`, { method: "POST", body: JSON.stringify(faults) });
const outcomes = () => postern.logs.flatMap((line) => /"outcome":"(\w+)"/.exec(line)?.[1] ?? []);

test.each(["2026", "2025", "sse"])("a write keeps its slot when its %s client hangs up", async (via) => {
  const { promise: held, resolve: finish } = Promise.withResolvers();
  upstream.answer = () => held;
  const leaving = await postern.connect("shop", { via });
  leaving.call("single").catch(() => {});
  await eventually(() => upstream.requests.length).toBe(1);
  await leaving.close();
  // Long enough for the Worker to notice.
  await sleep(1500);
  expect((await client.call("single")).text).toContain("1 call at once");
  finish(ok());
  await eventually(outcomes).toEqual(["limited", "ok"]);
  await eventually(async () => (await client.call("single")).isError).toBe(false);
});

test("a write whose client hangs up before it is sent is not sent", async () => {
  await setFaults({ delayMs: 3000 });
  const controller = new AbortController();
  await postern.post("shop", callMessage("single"), bearer(OWNER_KEY), { signal: controller.signal });
  controller.abort();
  await eventually(outcomes).toEqual(["cancelled"]);
  expect(upstream.requests).toEqual([]);
});

test.each(["shop", "quota"])("on %s, only the call that acts spends a limit of one a day", async (server) => {
  const caller = await postern.connect(server);
  const tokens = [tokenIn(await caller.call("daily")), tokenIn(await caller.call("daily"))];
  const texts = [];
  for (const confirmation of tokens) texts.push((await caller.call("daily", { confirmation })).text);
  expect(texts).toEqual(['"ok"', expect.stringContaining("1 call a day")]);
});

test("polls spend the caller's limit, and not the tool's", async () => {
  const confirmation = tokenIn(await client.call("approved"));
  await client.call("approved", { confirmation });
  const body = new URLSearchParams({ key: keyOf("finance"), decision: "approve" });
  await fetch(`${postern.url}/approve/${confirmation}`, { method: "POST", body });
  expect((await client.call("approved", { confirmation })).isError).toBe(false);

  const poller = await postern.connect("shop", { key: keyOf("poller") });
  const poll = { confirmation: tokenIn(await poller.call("approved")) };
  await poller.call("approved", poll);
  await poller.call("approved", poll);
  expect((await poller.call("approved", poll)).text).toContain("3 calls a day");
});

test("a large batch is charged its memory once", async () => {
  upstream.answer = () => sleep(200, ok());
  const batch = Array.from({ length: 50 }, (_, id) => callMessage("free", { text: "x".repeat(20_000) }, id));
  const answers = await (await postern.post("shop", batch)).json();
  expect(answers.map(({ result }) => result.content[0].text)).toEqual(Array(50).fill('"ok"'));
});

test.each([
  ["a passing error is retried", [{ retryable: true }], false],
  ["an overloaded object is not asked again", [{ retryable: true, overloaded: true }], true],
  ["any other error is not retried", [{}], true],
  ["retries are bounded", Array(3).fill({ retryable: true }), true],
])("%s", async (_name, faults, isError) => {
  await setFaults(...faults);
  expect([(await client.call("free")).isError, upstream.requests.length]).toEqual([isError, isError ? 0 : 1]);
});

test("a slot is freed though its release failed, and so did the admission that carried it next", async () => {
  upstream.answer = () => setFaults({ ends: true }, {}).then(ok);
  await client.call("single");
  upstream.answer = ok;
  await eventually(() => postern.logs.join()).toContain('"fault"');
  expect((await client.call("free")).text).toContain("could not be reached");
  expect((await client.call("single")).text).toBe('"ok"');
});
