import { afterAll, beforeEach, expect, onTestFinished, test } from "vitest";
import { tokenIn } from "../../support/clients.ts";
import { bearer, keyEntry, keyOf } from "../../support/identities.ts";
import { OWNER_KEY, sha256, startPostern } from "../../support/postern.ts";
import { startUpstream } from "../../support/upstream.ts";

const upstream = await startUpstream(() => ({
  body: `{"id":9007199254740993,"note":"<i>due</i>"}`,
  headers: { "content-type": "application/json" },
}));
const guarded = (name, confirm) => ({
  name,
  description: name,
  input: { type: "object", properties: { to: { type: "string" } } },
  http: { method: "POST", url: upstream.url, body: { to: "{{input.to}}" } },
  confirm,
});
const byPerson = { by: "person", message: "Pay {{input.to}}?", preview: { http: { url: upstream.url } } };
const spec = { specVersion: 1, tools: [guarded("pay", byPerson), guarded("tip", true)] };
const approver = (name, rules = {}) => keyEntry(name, { approver: true, ...rules });
const files = {
  "specs/shop.json": spec,
  "specs/bank.json": spec,
  "postern.yaml": {
    rateLimit: "off",
    keys: [
      keyEntry("bot"),
      approver("finance"),
      approver("auditor"),
      approver("banker", { servers: "bank" }),
      approver("tipper", { tools: "tip" }),
      approver("old", { expires: "2020-01-01" }),
      approver("gone"),
      approver("leaver"),
    ],
  },
};
const postern = await startPostern(files);
afterAll(() => Promise.all([postern.close(), upstream.close()]));
beforeEach(() => void (upstream.requests.length = 0));
const revoke = (name) =>
  fetch(`${postern.url}/admin/keys/${sha256(keyOf(name))}/revoke`, {
    method: "POST",
    headers: bearer(OWNER_KEY),
  });
await revoke("gone");

const payments = () => upstream.requests.filter(({ method }) => method === "POST").map(({ body }) => body);

// One call has one approval, so each test pays a payee of its own.
let payees = 0;

async function propose(to = `Ada ${++payees}`, options = {}) {
  const client = await postern.connect("shop", { key: keyOf("bot"), ...options });
  const asked = await client.call("pay", { to });
  const [link] = /http\S+\/approve\/\w+/.exec(asked.text);
  const post = (fields) => fetch(link, { method: "POST", body: new URLSearchParams(fields) });
  return {
    link,
    post,
    page: async (key = keyOf("finance")) => (await (await post({ key })).text()).split("<main>")[1],
    decide: async (key, decision = "approve", headers = { origin: postern.url }) =>
      (await fetch(link, { method: "POST", headers, body: new URLSearchParams({ key, decision }) })).status,
    again: (input = { to }) => client.call("pay", { ...input, confirmation: tokenIn(asked) }),
  };
}

test.each(["2026", "2025", "sse"])(
  "over %s, a call waits for its approver and is then made once",
  async (via) => {
    const onQuestion = () => ({ action: "accept", content: { confirm: true } });
    const call = await propose(`Ada ${via}`, { via, onQuestion });
    expect((await call.again()).text).toContain("nobody has approved");
    expect(await call.decide(keyOf("finance"))).toBe(200);
    expect(payments()).toEqual([]);

    expect((await call.again({ to: "Eve" })).isError).toBe(true);
    expect([(await call.again()).isError, (await call.again()).isError]).toEqual([false, true]);
    expect(payments()).toEqual([`{"to":"Ada ${via}"}`]);
    expect(await call.page()).toContain("has been used");
  },
);

test("the page shows the call as text, digit for digit, with hidden characters spelt out", async () => {
  const html = await (await propose("<b>Ada</b>\u202e\u{e0041}")).page();
  const shown = "&lt;b&gt;Ada&lt;/b&gt;\\u202e\\udb40\\udc41";
  for (const text of [
    `Pay ${shown}?`,
    `&quot;${shown}&quot;`,
    "9007199254740993",
    "&lt;i&gt;due",
    ">pay<",
    ">bot<",
  ])
    expect(html).toContain(text);
  expect(html).not.toMatch(/<[bi]>|\u202e/);
});

test.each([
  ["the caller's key", [keyOf("bot")], 403],
  ["the owner key", [OWNER_KEY], 403],
  ["the caller's key, to decline", [keyOf("bot"), "decline"], 403],
  ["another server's approver", [keyOf("banker")], 403],
  ["another tool's approver", [keyOf("tipper")], 403],
  ["an expired approver", [keyOf("old")], 403],
  ["a revoked approver", [keyOf("gone")], 403],
  ["another site's form", [keyOf("finance"), "approve", { origin: "https://other.example" }], 403],
  ["a form with no decision", [keyOf("finance"), ""], 400],
  ["a huge form", ["x".repeat(20_000)], 413],
])("nothing is decided by %s", async (_name, form, want) => {
  const call = await propose();
  expect(await call.decide(...form)).toBe(want);
  expect((await call.again()).text).toContain("nobody has approved");
});

test("without an approver's key the page shows nothing of the call, before or after the decision", async () => {
  const call = await propose();
  const pages = async () => [
    (await (await fetch(call.link)).text()).split("<main>")[1],
    ...(await Promise.all(["", "wrong", keyOf("bot"), keyOf("banker")].map(call.page))),
  ];
  const before = await pages();
  await call.decide(keyOf("finance"));
  for (const html of [...before, ...(await pages())]) {
    expect(html).toContain("Approver key");
    expect(html).not.toMatch(/Ada|due|pay|shop|bot|finance/);
  }
});

const passIn = (html) => /name="pass" value="(\w+)"/.exec(html)[1];

test("the page holds a pass and not the key, and the pass decides that call alone", async () => {
  const [call, other] = [await propose(), await propose("Eve")];
  const html = await call.page();
  for (const secret of [keyOf("finance"), sha256(keyOf("finance"))]) expect(html).not.toContain(secret);
  expect((await call.again()).text).toContain("nobody has approved");

  const form = { pass: passIn(html), decision: "approve" };
  expect([(await other.post(form)).status, (await call.post(form)).status]).toEqual([403, 200]);
  expect((await call.again()).isError).toBe(false);
});

test("a pass ends with its key", async () => {
  const call = await propose();
  const pass = passIn(await call.page(keyOf("leaver")));
  await revoke("leaver");
  expect((await call.post({ pass, decision: "approve" })).status).toBe(403);
});

test("nothing is decided by a GET", async () => {
  const call = await propose();
  await fetch(`${call.link}?decision=approve&key=${keyOf("finance")}`, { headers: bearer(keyOf("finance")) });
  expect((await call.again()).text).toContain("nobody has approved");
});

test("the first decision stands, and is logged once", async () => {
  const call = await propose();
  const statuses = [];
  for (const form of [
    [keyOf("auditor"), "decline"],
    [keyOf("auditor"), "decline"],
    [keyOf("auditor")],
    [keyOf("finance")],
  ])
    statuses.push(await call.decide(...form));
  expect(statuses).toEqual([200, 200, 409, 409]);
  expect(await call.page()).toContain("Declined by auditor");
  expect((await call.again()).text).toContain("declined");
  expect(payments()).toEqual([]);
  await expect
    .poll(() => postern.logs.filter((line) => line.includes("auditor")).map((line) => JSON.parse(line)))
    .toEqual([{ event: "declined", server: "shop", tool: "pay", caller: "bot", approver: "auditor" }]);
});

test("there is no page for a cut link, an unknown one, or a confirmation that needs no approver", async () => {
  const plain = tokenIn(await (await postern.connect("shop")).call("tip"));
  for (const token of ["abc", "0".repeat(32), plain])
    expect((await fetch(`${postern.url}/approve/${token}`)).status).toBe(404);
});

test("the page says so when confirmations cannot be reached", async () => {
  const broken = await startPostern(files, { extra: { durableObjects: {} } });
  onTestFinished(() => broken.close());
  expect((await fetch(`${broken.url}/approve/${"0".repeat(32)}`)).status).toBe(503);
});
