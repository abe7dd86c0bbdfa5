import { afterAll, expect, test } from "vitest";
import { tokenIn } from "../../support/clients.ts";
import { bearer, keyEntry, keyOf } from "../../support/identities.ts";
import { startPostern } from "../../support/postern.ts";
import { startUpstream } from "../../support/upstream.ts";

const upstream = await startUpstream();
const tool = (name, confirm, rateLimit) => ({
  name,
  input: { type: "object", properties: { id: { type: "string" } } },
  http: { method: "DELETE", url: `${upstream.url}/{{input.id}}` },
  confirm,
  rateLimit,
});
const byPerson = { by: "person" };
const tools = [
  tool("erase", byPerson),
  tool("once", byPerson, { perDay: 1 }),
  tool("twice", true, { perDay: 2 }),
];
const postern = await startPostern({
  "specs/shop.json": { specVersion: 1, scripts: true, tools },
  "postern.yaml": {
    keys: [keyEntry("bot"), ...["ada", "bea"].map((name) => keyEntry(name, { approver: true }))],
  },
});
afterAll(() => Promise.all([postern.close(), upstream.close()]));
const bot = await postern.connect("shop", { key: keyOf("bot") });

const ask = (path, name, method) =>
  fetch(`${postern.url}/approvals/${path}`, { method, headers: bearer(keyOf(name)) });
const decide = async (id, decision, name = "ada") => (await ask(`${id}/${decision}`, name, "POST")).status;
const details = async (id) => (await ask(id, "ada")).json();
const sentFor = (id) => upstream.requests.filter(({ path }) => path === `/${id}`).length;

test("any approver may withdraw an unused approval, and the call is then declined", async () => {
  const confirmation = tokenIn(await bot.call("erase", { id: "1" }));
  expect(await decide(confirmation, "withdraw")).toBe(409);
  await decide(confirmation, "approve");
  expect(await details(confirmation)).toMatchObject({ status: "approved", mayWithdraw: true });
  expect(await decide(confirmation, "withdraw", "bot")).toBe(403);
  expect(await decide(confirmation, "withdraw", "bea")).toBe(200);
  expect(await decide(confirmation, "approve")).toBe(409);
  for (const input of [{ id: "1", confirmation }, { id: "1" }])
    expect((await bot.call("erase", input)).text).toContain("declined by bea");
  expect(sentFor("1")).toBe(0);
});

test("a withdrawal that races the call stands only if the call was not made", async () => {
  for (const id of ["r1", "r2", "r3"]) {
    const confirmation = tokenIn(await bot.call("erase", { id }));
    await decide(confirmation, "approve");
    const calling = bot.call("erase", { id, confirmation });
    if (id === "r3") await calling;
    const [status] = await Promise.all([decide(confirmation, "withdraw"), calling]);
    expect(status).toBe(sentFor(id) === 1 ? 409 : 200);
  }
  expect(sentFor("r3")).toBe(1);
});

test("an approver and the model are told of a daily limit that is used up, also since they were asked", async () => {
  const usedUp = "The limit of 1 call a day for shop/once is used up, so this would be refused now.";
  const [first, second] = [
    tokenIn(await bot.call("once", { id: "a" })),
    tokenIn(await bot.call("once", { id: "b" })),
  ];
  expect((await details(second)).notes).toEqual([]);
  await decide(first, "approve");
  await bot.call("once", { id: "a", confirmation: first });

  expect([(await details(first)).notes, (await details(second)).notes]).toEqual([[], [usedUp]]);
  const body = new URLSearchParams({ key: keyOf("ada") });
  expect(await (await fetch(`${postern.url}/approve/${second}`, { method: "POST", body })).text()).toContain(
    usedUp,
  );
  expect((await bot.call("once", { id: "c" })).text).toContain(usedUp);
});

test("a script's queue is held against the room that is left", async () => {
  const queue = async (count) =>
    (
      await bot.call("run_write_script", {
        code: `for (let id = 0; id < ${count}; id++) await call("twice", { id: "q" + id })`,
      })
    ).text;
  expect(await queue(2)).not.toContain("limit");
  expect(await queue(3)).toContain(
    "The limit of 2 calls a day for shop/twice has room for only 2 of these 3",
  );
});
