import { afterAll, beforeEach, expect, test } from "vitest";
import { activityOf, askActivity, loggedCalls } from "../../support/activity.ts";
import { tokenIn } from "../../support/clients.ts";
import { keyEntry, keyOf } from "../../support/identities.ts";
import { callMessage, startPostern } from "../../support/postern.ts";
import { startUpstream } from "../../support/upstream.ts";

const SECRET = "sk_live_4f9d8c7b6a5e4d3c2b1a";
const upstream = await startUpstream();
const input = { type: "object", properties: { id: { type: "string" }, note: { type: "string" } } };
const url = `${upstream.url}/v1/issues/{{input.id}}`;
const tools = [
  { name: "get", input, http: { url, query: { note: "{{input.note}}", key: "{{secrets.TOKEN}}" } } },
  { name: "close", input, http: { method: "POST", url, body: { note: "{{input.note}}" } } },
  { name: "refund", input, http: { method: "PUT", url }, confirm: { by: "person" } },
  { name: "previewed", input, http: { method: "PUT", url }, confirm: { preview: { http: { url } } } },
  { name: "hook", http: { url: `${upstream.url}/bot{{secrets.TOKEN}}/me` } },
  { name: "once", http: { url: upstream.url }, rateLimit: { perDay: 1 } },
];
const secrets = [{ name: "TOKEN", hosts: [upstream.host] }];
const postern = await startPostern(
  {
    "specs/shop.json": { specVersion: 1, scripts: true, secrets, tools },
    "specs/open.json": { specVersion: 1, access: "public", tools: [tools[1]] },
    "postern.yaml": {
      keys: [
        keyEntry("finance", { approver: true }),
        keyEntry("reader", { readOnly: true }),
        keyEntry("pager", { rateLimit: "off" }),
      ],
    },
  },
  { vars: { TOKEN: SECRET } },
);
const client = await postern.connect("shop");
afterAll(() => Promise.all([postern.close(), upstream.close()]));

let since;
beforeEach(() => {
  upstream.answer = () => ({ json: { ok: true } });
  since = new Date().toISOString();
});

test("a call's row says who did what, and how it ended", async () => {
  await client.call("close", { id: "42", note: "private words" });
  const [call] = await loggedCalls(postern, { since }, 1);
  expect(call).toEqual({
    time: expect.stringMatching(/^\d{4}-.*Z$/),
    caller: "owner",
    server: "shop",
    tool: "close",
    outcome: "ok",
    status: 200,
    method: "POST",
    path: "/v1/issues/42",
    ms: expect.any(Number),
    size: 11,
    effect: "done",
    approvedBy: null,
    script: null,
    reason: null,
    id: expect.any(String),
  });
});

test("no row holds a credential, a query, a body or a response", async () => {
  upstream.answer = () => ({ status: 422, json: { message: "private answer" } });
  await client.call("hook");
  await client.call("get", { id: SECRET, note: "private words" });
  await client.call("close", { id: "1", note: "private words" });
  await client.call("get", { id: "2", "private name": 1 });
  await client.call("private tool").catch(() => {});
  const calls = await loggedCalls(postern, { since }, 5);
  expect(JSON.stringify(calls)).not.toMatch(/private|sk_live/);
  expect(calls.map(({ path, reason }) => [path, reason]).reverse()).toEqual([
    ["/bot{TOKEN}/me", "The API answered 422: it did not accept the request."],
    ["/v1/issues/{id}", "The API answered 422: it did not accept the request."],
    ["/v1/issues/1", "The API answered 422: it did not accept the request."],
    ["/v1/issues/{id}", "The arguments were not valid."],
    [null, "There is no such tool."],
  ]);
});

test("a forbidden call names its tool, and a call refused from memory is logged too", async () => {
  const reader = await postern.connect("shop", { key: keyOf("reader") });
  await reader.call("close", { id: "1" }).catch(() => {});
  for (let count = 0; count < 3; count++) await reader.call("once");
  const calls = await loggedCalls(postern, { caller: "reader" }, 4);
  expect(calls.map(({ tool, outcome, reason }) => [tool, outcome, reason])).toEqual([
    ["once", "limited", "Rate limit reached: 1 call a day (perDay) for this tool."],
    ["once", "limited", "Rate limit reached: 1 call a day (perDay) for this tool."],
    ["once", "ok", null],
    ["close", "unknown_tool", "The caller's rules forbid this tool."],
  ]);
  await loggedCalls(postern, { since, outcome: "failed" }, 3);
  await loggedCalls(postern, { since, outcome: "ok", tool: "once", server: "shop" }, 1);
  await loggedCalls(postern, { since, server: "open" }, 0);
});

test("an approved call names its approver", async () => {
  const confirmation = tokenIn(await client.call("refund", { id: "7" }));
  const body = new URLSearchParams({ key: keyOf("finance"), decision: "approve" });
  await fetch(`${postern.url}/approve/${confirmation}`, { method: "POST", body });
  await client.call("refund", { id: "7", confirmation });
  expect(await loggedCalls(postern, { since }, 2)).toMatchObject([
    { outcome: "ok", effect: "done", approvedBy: "finance" },
    { outcome: "unconfirmed", effect: "not sent", approvedBy: null, path: "/v1/issues/7" },
  ]);
});

test("a row says that a call was declined, or its confirmation already used", async () => {
  for (const decision of ["approve", "decline"]) {
    const confirmation = tokenIn(await client.call("refund", { id: decision }));
    const body = new URLSearchParams({ key: keyOf("finance"), decision });
    await fetch(`${postern.url}/approve/${confirmation}`, { method: "POST", body });
    for (let count = 0; count < 2; count++) await client.call("refund", { id: decision, confirmation });
  }
  const waits = "The call needs a confirmation or an approval.";
  expect((await loggedCalls(postern, { since }, 6)).map(({ reason }) => reason).reverse()).toEqual([
    waits,
    null,
    "Its confirmation was already used by an earlier call.",
    waits,
    "It was declined.",
    "It was declined.",
  ]);
});

test("a preview's answer is not taken for the write's", async () => {
  await client.call("previewed", { id: "1" });
  upstream.answer = () => ({ status: 404, json: {} });
  await client.call("previewed", { id: "2" });
  expect(await loggedCalls(postern, { since }, 2)).toMatchObject([
    { status: 404, reason: "The preview failed, so the call cannot be confirmed." },
    { status: null, outcome: "unconfirmed" },
  ]);
});

test("a write is on record while the API has it, also with limits off", async () => {
  const { promise: held, resolve: finish } = Promise.withResolvers();
  upstream.answer = () => held;
  const pager = await postern.connect("shop", { key: keyOf("pager") });
  const calling = pager.call("close", { id: "9" });
  await expect
    .poll(async () => (await activityOf(postern, { since })).calls, { timeout: 20_000 })
    .toMatchObject([{ outcome: "running", effect: "may have happened", ms: null }]);
  finish({ json: {} });
  await calling;
  expect(await loggedCalls(postern, { since }, 1)).toMatchObject([{ outcome: "ok", effect: "done" }]);
});

test("a script and its calls share the script's id", async () => {
  await client.call("run_write_script", {
    code: `await call("get", { id: "1" }); await call("close", { id: "1" });`,
  });
  const calls = await loggedCalls(postern, { since }, 3);
  expect(calls.map(({ tool }) => tool).sort()).toEqual(["close", "get", "run_write_script"]);
  expect([...new Set(calls.map(({ script }) => script))]).toEqual([expect.any(String)]);
});

test("paging loses and repeats nothing while calls arrive", async () => {
  const headers = { "x-api-key": keyOf("pager") };
  const send = async (from, count) => {
    const batch = Array.from({ length: count }, (_, at) =>
      callMessage(at % 3 ? "get" : "close", { id: String(from + at) }, at),
    );
    await (await postern.post("shop", batch, headers)).text();
  };
  for (let from = 0; from < 250; from += 50) await send(from, 50);
  await client.call("get", { id: "250" });
  const whole = await loggedCalls(postern, { since }, 251);

  const paged = [];
  for (let cursor = ""; cursor !== null; await send(1000, 10)) {
    const page = await activityOf(postern, { since, cursor, limit: 37 });
    paged.push(...page.calls);
    cursor = page.nextCursor;
  }
  expect(paged).toEqual(whole);
  expect(new Set(paged.map(({ path }) => path)).size).toBe(251);
  expect(paged.map(({ time }) => time)).toEqual(
    whole
      .map(({ time }) => time)
      .sort()
      .reverse(),
  );
});

test("the owner sees more callers than one request may ask", async () => {
  for (let host = 0; host < 60; host++) {
    const headers = { "cf-connecting-ip": `192.0.2.${host}` };
    await (await postern.post("open", callMessage("close", { id: String(host) }), headers)).text();
  }
  const calls = await loggedCalls(postern, { caller: "anonymous" }, 60);
  expect(calls.map(({ path }) => path)).toEqual(calls.map((_, index) => `/v1/issues/${59 - index}`));
});

test.each([
  [{ since: "yesterday" }, `"since" must be a time in ISO 8601`],
  [{ outcome: "good" }, `"outcome" must be one of failed, ok,`],
  [{ cursor: "x" }, `"cursor" must be`],
  [{ limit: "0" }, `"limit" must be a whole number from 1 to 1000`],
  [{ calller: "x" }, `Unknown parameter "calller"`],
])("%j is refused", async (query, message) => {
  const response = await askActivity(postern, query);
  expect([response.status, (await response.json()).error.message]).toEqual([
    400,
    expect.stringContaining(message),
  ]);
});

test("only the owner may ask", async () => {
  const statuses = [keyOf("reader"), "wrong"].map(
    async (key) => (await askActivity(postern, {}, key)).status,
  );
  expect(await Promise.all(statuses)).toEqual([403, 401]);
});
