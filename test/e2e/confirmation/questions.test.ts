import { afterAll, beforeEach, describe, expect, test } from "vitest";
import { tokenIn } from "../../support/clients.ts";
import { keyEntry, keyOf } from "../../support/identities.ts";
import { OWNER_KEY, startPostern } from "../../support/postern.ts";
import { startUpstream } from "../../support/upstream.ts";

const upstream = await startUpstream();
const erase = {
  name: "erase",
  input: { type: "object", properties: { id: { type: "string" } } },
  http: { method: "DELETE", url: `${upstream.url}/{{input.id}}` },
  confirm: true,
};
const postern = await startPostern({
  "specs/shop.json": { specVersion: 1, tools: [erase] },
  "postern.yaml": { keys: [keyEntry("ada"), keyEntry("eve"), keyEntry("finance", { approver: true })] },
});
afterAll(() => Promise.all([postern.close(), upstream.close()]));

// What a person said of a call is remembered, so each test has a call of its own.
let id;
beforeEach(() => {
  id = crypto.randomUUID();
  upstream.requests.length = 0;
});

const YES = { action: "accept", content: { confirm: true } };
const NO = { action: "decline" };
const linkIn = ({ text }) => /http\S+\/approve\/\w+/.exec(text)?.[0];

async function decide(result, name, decision = "approve") {
  const body = new URLSearchParams({ key: keyOf(name), decision });
  return (await fetch(linkIn(result), { method: "POST", body })).status;
}

/** A client that gives these replies in turn and then hangs. With `replies` null, it cannot ask at all. */
async function clientWith(via, replies) {
  const questions = [];
  const onQuestion = (question) => replies[questions.push(question) - 1] ?? new Promise(() => {});
  const client = await postern.connect("shop", { via, key: keyOf("ada"), ...(replies && { onQuestion }) });
  const call = (earlier, options) =>
    client.call("erase", { id, ...(earlier && { confirmation: tokenIn(earlier) }) }, options);
  async function hang() {
    const controller = new AbortController();
    const before = questions.length;
    call(undefined, { signal: controller.signal }).catch(() => {});
    await expect.poll(() => questions.length, { timeout: 20_000 }).toBe(before + 1);
    controller.abort();
  }
  return { questions, call, hang };
}

describe.each(["2026", "sse"])("over %s", (via) => {
  test("the form requires one boolean, which has no default", async () => {
    const { call, questions } = await clientWith(via, [YES]);
    expect((await call()).isError).toBe(false);
    expect(questions[0].requestedSchema).toEqual({
      type: "object",
      properties: { confirm: { type: "boolean", title: expect.any(String) } },
      required: ["confirm"],
    });
  });

  test.each([
    ["a decline", NO, true],
    ["a box left unticked", { action: "accept", content: { confirm: false } }, true],
    ["a cancel", { action: "cancel" }, false],
    ["an empty form", { action: "accept", content: {} }, false],
    ["no form", { action: "accept" }, false],
    ["text for the boolean", { action: "accept", content: { confirm: "true" } }, false],
  ])("after %s, the token works only once a person has approved", async (_name, reply, isNo) => {
    const { call, questions } = await clientWith(via, [reply]);
    const result = await call();
    expect(result.text.includes("declined")).toBe(isNo);
    expect((await call(result)).text).toContain("nobody has approved");
    expect([await decide(result, "eve"), upstream.requests.length]).toEqual([403, 0]);

    expect(await decide(result, "ada")).toBe(200);
    expect([(await call(result)).isError, (await call(result)).isError]).toEqual([false, true]);
    expect([questions.length, upstream.requests.length]).toEqual([1, 1]);
  });

  test.each([NO, { action: "cancel" }])(
    "after $action, the user can be asked again, with the same link",
    async (reply) => {
      const { call } = await clientWith(via, [reply, reply, YES]);
      expect(linkIn(await call())).toBe(linkIn(await call()));
      expect([(await call()).isError, upstream.requests.length]).toEqual([false, 1]);
    },
  );

  test("the retry after a hang gets a link, and the token again once that is approved", async () => {
    const { call, hang, questions } = await clientWith(via, []);
    await hang();
    const result = await call();
    expect((await call(result)).text).toContain("nobody has approved");
    expect(await decide(result, "finance")).toBe(200);
    expect(tokenIn(await call())).toBe(tokenIn(result));
    expect([(await call(result)).isError, questions.length, upstream.requests.length]).toEqual([false, 1, 1]);
  });

  test("a user who only missed the question is asked again after the link", async () => {
    const { call, hang } = await clientWith(via, [undefined, YES]);
    await hang();
    expect([(await call()).isError, (await call()).isError]).toEqual([true, false]);
  });

  test("after a no, a client that cannot ask has no token that it can spend alone", async () => {
    const plain = await clientWith("2025", null);
    const before = await plain.call();
    await (await clientWith(via, [NO])).call();
    const after = await plain.call();
    for (const result of [before, after]) expect((await plain.call(result)).isError).toBe(true);

    await decide(after, "ada", "decline");
    const last = await plain.call();
    expect([(await plain.call(last)).isError, upstream.requests.length]).toEqual([true, 0]);
    await decide(last, "ada");
    expect((await plain.call(last)).isError).toBe(false);
  });
});

test("the activity log says that the user declined", async () => {
  await (await clientWith("2026", [NO])).call();
  const headers = { authorization: `Bearer ${OWNER_KEY}` };
  const latest = async () =>
    (await (await fetch(`${postern.url}/admin/activity`, { headers })).json()).calls[0];
  await expect.poll(latest, { timeout: 10_000 }).toMatchObject({ reason: "The caller's user declined it." });
});
