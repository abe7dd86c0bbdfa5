import { afterAll, beforeEach, expect, onTestFinished, test } from "vitest";
import { tokenIn } from "../../support/clients.ts";
import { bearer, keyEntry, keyOf } from "../../support/identities.ts";
import { OWNER_KEY, sha256, startPostern } from "../../support/postern.ts";
import { startUpstream } from "../../support/upstream.ts";

const [upstream, slack] = await Promise.all([startUpstream(), startUpstream()]);
const API_KEY = "api-key-0123456789abcdef";
const input = { type: "object", properties: { from: { type: "string" }, to: { type: "string" } } };
const tool = (name, confirm) => ({
  name,
  title: "Move money",
  description: "Moves all that an account holds.",
  input,
  http: {
    method: "DELETE",
    url: `${upstream.url}/tenants/{{caller.vars.tenant}}?purge=true&to={{input.to}}&key={{secrets.API_KEY}}`,
  },
  confirm,
});
const files = {
  "specs/shop.json": {
    specVersion: 1,
    scripts: true,
    secrets: [{ name: "API_KEY", hosts: [new URL(upstream.url).host] }],
    tools: [tool("pay", { by: "person", message: "{{input.from}} → {{input.to}}" }), tool("tip", true)],
  },
  "postern.yaml": {
    rateLimit: "off",
    approvals: { webhook: "{{secrets.SLACK_URL}}" },
    keys: [
      ...["bot", "leaver", "flooder"].map((name) => keyEntry(name, { vars: { tenant: "globex" } })),
      keyEntry("finance", { approver: true }),
      keyEntry("tipper", { approver: true, tools: "tip" }),
    ],
  },
};
const postern = await startPostern(files, { vars: { API_KEY, SLACK_URL: `${slack.url}/hook` } });
afterAll(() => Promise.all([postern, upstream, slack].map((each) => each.close())));
const bot = await postern.connect("shop", { key: keyOf("bot") });

let to;
beforeEach(() => {
  to = crypto.randomUUID();
  upstream.requests.length = 0;
  upstream.answer = slack.answer = () => ({ json: {} });
});

const api = (path, key = keyOf("finance"), method = "GET") =>
  fetch(`${postern.url}/approvals${path}`, { method, headers: bearer(key) });
const inbox = async (key) => (await (await api("", key)).json()).approvals;
const listed = async (id, key) => (await inbox(key)).find((each) => each.id === id);
const decide = async (id, decision = "approve", key = undefined) =>
  (await api(`/${id}/${decision}`, key, "POST")).status;
const pay = (confirmation) => bot.call("pay", { from: "Ada", to, confirmation });
const pageOf = async (id) => {
  const body = new URLSearchParams({ key: keyOf("finance") });
  return (await (await fetch(`${postern.url}/approve/${id}`, { method: "POST", body })).text()).split(
    "<main>",
  )[1];
};
const toldOf = (id) =>
  slack.requests.filter(({ body }) => body.includes(id)).map(({ body }) => JSON.parse(body));

test("twenty asks at once make one approval, one message and one call", async () => {
  const ids = new Set((await Promise.all(Array.from({ length: 20 }, () => pay()))).map(tokenIn));
  const [id] = ids;
  expect(ids.size).toBe(1);
  expect((await inbox()).filter(({ message }) => message.includes(to))).toMatchObject([
    { id, status: "waiting", caller: "bot", tool: "pay", mayDecide: true },
  ]);

  expect(await decide(id)).toBe(200);
  const found = await pay();
  expect([tokenIn(found), found.text]).toEqual([id, expect.stringContaining("has approved")]);
  expect((await pay(id)).isError).toBe(false);
  expect(await listed(id)).toMatchObject({ status: "succeeded", httpStatus: 200, decidedBy: "finance" });
  expect(upstream.requests).toHaveLength(1);
  await expect
    .poll(() => toldOf(id))
    .toEqual([{ text: `bot asks to call pay on shop. Approve or decline: ${postern.url}/approve/${id}` }]);
});

test("a decline is remembered, and gives no new link", async () => {
  const id = tokenIn(await pay());
  await decide(id, "decline");
  const { text } = await pay();
  expect(text).toContain("declined by finance");
  expect(text).not.toMatch(/[0-9a-f]{32}/);
  expect(await decide(id)).toBe(409);
});

test("asking for a call that has just been made says so, to the model and to the approver", async () => {
  const first = tokenIn(await pay());
  await decide(first);
  await pay(first);
  const again = await pay();
  expect(tokenIn(again)).not.toBe(first);
  for (const text of [again.text, await pageOf(tokenIn(again))])
    expect(text).toContain("The same call was made less than a minute earlier, and succeeded");

  await bot.call("tip", { to, confirmation: tokenIn(await bot.call("tip", { to })) });
  expect((await bot.call("tip", { to })).text).toContain("The same call was made");
});

test.each([
  [409, "refused", "the API refused"],
  [500, "unknown", "may have taken effect"],
])("a call that is answered %i is listed as %s", async (status, want, words) => {
  upstream.answer = () => ({ status, json: { secretive: true } });
  const id = tokenIn(await pay());
  await decide(id);
  await pay(id);
  expect(await listed(id)).toMatchObject({ status: want, httpStatus: status });
  expect(await pageOf(id)).toContain(words);
  expect(await pageOf(id)).not.toContain("secretive");
});

test("the page shows the tool, the tenant and the request, with no credential", async () => {
  const html = await pageOf(tokenIn(await pay()));
  const request = `DELETE ${upstream.url}/tenants/globex?purge=true&amp;to=${to}&amp;key={API_KEY}`;
  for (const text of ["Move money", "Moves all that", "Destructive", "<bdi>globex", request])
    expect(html).toContain(text);
  expect(html).not.toContain(API_KEY);
});

test("each value is isolated, emoji stay, and a caller's own isolate is spelt out", async () => {
  const asked = await bot.call("pay", { from: "אבי 👩‍💻❤️", to: "علي\u2069\u200d" });
  expect(await pageOf(tokenIn(asked))).toContain("<bdi>אבי 👩‍💻❤️</bdi> → <bdi>علي\\u2069\\u200d</bdi>");
});

test("an approver sees only what it may decide, the owner may look, and the caller sees nothing", async () => {
  const id = tokenIn(await pay());
  for (const key of [keyOf("tipper"), keyOf("bot")])
    expect([await listed(id, key), (await api(`/${id}`, key)).status]).toEqual([undefined, 403]);
  expect(await listed(id, OWNER_KEY)).toMatchObject({ status: "waiting", mayDecide: false });
  for (const key of [keyOf("tipper"), keyOf("bot"), OWNER_KEY])
    expect(await decide(id, "approve", key)).toBe(403);
  expect([(await api("", "postern_wrong")).status, await decide(id, "approved")]).toEqual([401, 404]);
});

test("an approval is void once its caller is revoked", async () => {
  const leaver = await postern.connect("shop", { key: keyOf("leaver") });
  const [approved, waiting] = [
    tokenIn(await leaver.call("pay", { to })),
    tokenIn(await leaver.call("pay", { to: "x" })),
  ];
  await decide(approved);
  await fetch(`${postern.url}/admin/keys/${sha256(keyOf("leaver"))}/revoke`, {
    method: "POST",
    headers: bearer(OWNER_KEY),
  });
  expect([(await listed(approved)).status, await decide(waiting)]).toEqual(["void", 409]);
  expect(await pageOf(approved)).not.toContain("call again");
});

test("a yes in the client voids the link that was offered before", async () => {
  const replies = [{ action: "cancel" }, { action: "accept", content: { confirm: true } }];
  const client = await postern.connect("shop", {
    key: keyOf("bot"),
    via: "2026",
    onQuestion: () => replies.shift(),
  });
  const id = tokenIn(await client.call("tip", { to }));
  await client.call("tip", { to });
  expect([(await listed(id)).status, await decide(id), upstream.requests.length]).toEqual(["void", 409, 1]);
  expect(toldOf(id)).toEqual([]);
});

test("a script's queue is one approval, which shows each request", async () => {
  const code = `for (const n of [1, 2]) await call("pay", { to: "${to}-" + n })`;
  const run = () => bot.call("run_write_script", { code });
  const id = tokenIn(await run());
  expect(tokenIn(await run())).toBe(id);
  expect((await pageOf(id)).match(/DELETE http/g)).toHaveLength(2);
  expect(await listed(id)).toMatchObject({ status: "waiting", isDestructive: true });
});

test("a webhook that fails or hangs blocks nothing, and its URL is not logged", async () => {
  const { promise, resolve } = Promise.withResolvers();
  onTestFinished(() => resolve({}));
  slack.answer = () => promise;
  expect((await pay()).text).toContain("A person must approve");
  resolve({ status: 410 });
  await expect.poll(() => postern.logs.join()).toContain("SLACK_URL answered 410");
  expect(postern.logs.join()).not.toContain("/hook");
});

test("one caller's flood pushes out only its own", { timeout: 120_000 }, async () => {
  const id = tokenIn(await pay());
  const flooder = await postern.connect("shop", { key: keyOf("flooder") });
  for (let round = 0; round < 21; round++)
    await Promise.all(Array.from({ length: 10 }, (_, n) => flooder.call("pay", { to: `${round}-${n}` })));
  const all = await inbox();
  expect(all.filter(({ caller }) => caller === "flooder")).toHaveLength(200);
  expect(all.map((each) => each.id)).toContain(id);
});
