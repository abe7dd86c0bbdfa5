import { afterAll, expect, test } from "vitest";
import { tokenIn } from "../../support/clients.ts";
import { bearer, keyEntry, keyOf } from "../../support/identities.ts";
import { OWNER_KEY, startPostern } from "../../support/postern.ts";
import { startUpstream } from "../../support/upstream.ts";

const upstream = await startUpstream(() => ({ json: { receipt: "r-77" } }));
const properties = { order: { type: "string" } };
const refund = {
  name: "refund",
  description: "Refund an order.",
  input: { type: "object", properties },
  http: { method: "POST", url: upstream.url, body: { order: "{{input.order}}" } },
  rateLimit: { perDay: 1 },
  confirm: true,
};

/** Around the built Worker, so that a token's row can be carried to another deploy. */
const HARNESS = `
import { Confirmation as Built } from "./built.js";
export * from "./built.js";
export { default } from "./built.js";
export class Confirmation extends Built {
  read() { return JSON.stringify(this.state()); }
  write(json) { this.ctx.storage.kv.put("state", JSON.parse(json)); }
}`;

const running = [];
async function deploy(change = {}) {
  const project = {
    "specs/shop.json": { specVersion: 1, tools: [{ ...refund, ...change }] },
    "postern.yaml": { keys: [keyEntry("ada"), keyEntry("eve")] },
  };
  const postern = await startPostern(project, { wrapper: HARNESS });
  running.push(postern);
  const objects = await postern.miniflare.getDurableObjectNamespace("CONFIRMATIONS");
  const call = async (input, name = "ada") =>
    (await postern.connect("shop", { key: keyOf(name) })).call("refund", input);
  return { call, object: (token) => objects.getByName(token) };
}
afterAll(() => Promise.all([...running, upstream].map((each) => each.close())));

const first = await deploy();
const confirmation = tokenIn(await first.call({ order: "o1" }));
const input = { order: "o1", confirmation };
await first.call(input);
const stored = JSON.parse(await first.object(confirmation).read());

/** What a model would take from the answer, and what the API has received. */
const gist = (result) => ({
  saysSpent: result.isError && result.text.includes("already used"),
  invitesRepeat: /Nothing was done|nothing was changed/.test(result.text) || tokenIn(result) !== undefined,
  showsOutcome: result.text.includes("r-77"),
  refunds: upstream.requests.length,
});
const SPENT = { saysSpent: true, invitesRepeat: false, refunds: 1 };

test("a spent token says so though the tool's limit is used up", async () => {
  expect(gist(await first.call(input))).toEqual({ ...SPENT, showsOutcome: true });
});

test("a spent token shows its outcome to no other caller, and for no other arguments", async () => {
  expect(gist(await first.call(input, "eve"))).toEqual({ ...SPENT, showsOutcome: false });
  expect(gist(await first.call({ ...input, order: "o2" }))).toEqual({ ...SPENT, showsOutcome: false });
});

test.each([
  ["a new description", { description: "Refund an order in full." }],
  [
    "a new required argument",
    { input: { type: "object", properties: { ...properties, why: { type: "string" } }, required: ["why"] } },
  ],
  ["another guard", { confirm: { by: "person" } }],
  ["no guard", { confirm: false }],
])("a spent token says so after a deploy with %s", async (_name, change) => {
  const next = await deploy(change);
  await next.object(confirmation).write(JSON.stringify(stored));
  expect(gist(await next.call(input))).toEqual({ ...SPENT, showsOutcome: true });
});

test("a token that version 0.1.0 spent says how that ended, though not to others who had its link", async () => {
  const { status, expiresAt, outcome } = stored;
  const old = { binding: "of the tool as that version compiled it", status, expiresAt, outcome };
  const next = await deploy();
  await next.object(confirmation).write(JSON.stringify(old));
  expect(gist(await next.call(input))).toEqual({ ...SPENT, showsOutcome: true });

  await next.object(confirmation).write(JSON.stringify({ ...old, proposal: { caller: "ada" } }));
  expect(gist(await next.call(input))).toEqual({ ...SPENT, showsOutcome: true });
  expect(gist(await next.call(input, "eve"))).toEqual({ ...SPENT, showsOutcome: false });
});

test("an approval is void after a deploy that changes its tool, and stands after one that does not", async () => {
  const confirm = { by: "person" };
  const asking = await deploy({ confirm });
  const token = tokenIn(await asking.call({ order: "o9" }));
  await asking.object(token).decide("approve", "finance");
  const state = await asking.object(token).read();
  const statuses = [];
  for (const change of [{}, { description: "Refunds twice." }]) {
    await (await deploy({ confirm, ...change })).object(token).write(state);
    const answer = await fetch(`${running.at(-1).url}/approvals/${token}`, { headers: bearer(OWNER_KEY) });
    statuses.push((await answer.json()).status);
  }
  expect(statuses).toEqual(["approved", "void"]);
});
