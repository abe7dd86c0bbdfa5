import { setTimeout as sleep } from "node:timers/promises";
import { afterAll, beforeEach, describe, expect, test } from "vitest";
import { callMessage, OWNER_KEY, startPostern } from "../../support/postern.ts";
import { startUpstream } from "../../support/upstream.ts";

const done = () => ({ json: "done" });
const upstream = await startUpstream(done);
const tool = (name, method, rest) => ({
  name,
  description: name,
  http: { url: upstream.url, method },
  ...rest,
});
const postern = await startPostern({
  "specs/api.json": {
    specVersion: 1,
    tools: [tool("read", "GET"), tool("erase", "DELETE", { confirm: true })],
  },
});
afterAll(() => Promise.all([postern.close(), upstream.close()]));
beforeEach(() => {
  upstream.requests.length = 0;
  upstream.answer = done;
});

const cancel = (requestId) => ({ jsonrpc: "2.0", method: "notifications/cancelled", params: { requestId } });

function post2026(method, params = {}) {
  const _meta = {
    "io.modelcontextprotocol/protocolVersion": "2026-07-28",
    "io.modelcontextprotocol/clientCapabilities": { elicitation: {} },
  };
  return postern.post(
    "api",
    { jsonrpc: "2.0", id: 1, method, params: { ...params, _meta } },
    {
      authorization: `Bearer ${OWNER_KEY}`,
      "mcp-protocol-version": "2026-07-28",
      "mcp-method": method,
      ...(params.name && { "mcp-name": params.name }),
    },
  );
}
const answer2026 = async (method, params) => (await post2026(method, params)).json();

describe("2026-07-28", () => {
  test.each(["tools/list", "server/discover"])("%s may be cached, for its caller only", async (method) => {
    expect((await answer2026(method)).result).toMatchObject({ ttlMs: 300_000, cacheScope: "private" });
  });

  test("a subscription ends at once, since there is nothing to announce", async () => {
    const response = await post2026("subscriptions/listen", { notifications: { toolsListChanged: true } });
    const events = [...(await response.text()).matchAll(/^data: (.+)/gm)].map(([, json]) => JSON.parse(json));
    expect(events).toMatchObject([
      { method: "notifications/subscriptions/acknowledged" },
      { id: 1, result: {} },
    ]);
    expect(events[0].params.notifications).toEqual({});
  });

  test.each([
    { given: "malformed", requestState: "x", want: { error: { code: -32602 } } },
    {
      given: "never issued",
      requestState: "0".repeat(32),
      want: { result: { resultType: "input_required" } },
    },
    { given: "missing", want: { result: { resultType: "input_required" } } },
  ])("a yes whose requestState is $given does nothing", async ({ requestState, want }) => {
    const inputResponses = { confirm: { action: "accept", content: { confirm: true } } };
    expect(await answer2026("tools/call", { name: "erase", inputResponses, requestState })).toMatchObject(
      want,
    );
    expect(upstream.requests).toEqual([]);
  });

  test("a yes counts among answers that were not asked for", async () => {
    const { requestState } = (await answer2026("tools/call", { name: "erase" })).result;
    const inputResponses = {
      confirm: { action: "accept", content: { confirm: true } },
      other: { action: "decline" },
    };
    await answer2026("tools/call", { name: "erase", inputResponses, requestState });
    expect(upstream.requests).toMatchObject([{ method: "DELETE" }]);
  });
});

describe("the 2025 revisions", () => {
  const read = (id) => callMessage("read", {}, id);

  test("a batch gets an answer for each request", async () => {
    const answers = await (await postern.post("api", [read(1), read("1"), cancel(2)])).json();
    expect(answers.map(({ id }) => id)).toEqual([1, "1"]);
  });

  test.each([
    { given: "repeats an id", batch: [read(1), read(1)] },
    { given: "cancels its own request", batch: [read(1), read(2), cancel(1)] },
    { given: "is empty", batch: [] },
  ])("a batch that $given is refused whole", async ({ batch }) => {
    const response = await postern.post("api", batch);
    expect([response.status, (await response.json()).error.code]).toEqual([400, -32600]);
    expect(upstream.requests).toEqual([]);
  });

  test("a cancellation is accepted and stops nothing, since the id could be another client's", async () => {
    let status;
    upstream.answer = async () => {
      ({ status } = await postern.post("api", cancel(1)));
      // An answer at once would win the race against a cancellation that did stop the call.
      await sleep(1500);
      return done();
    };
    const { result } = await (await postern.post("api", read(1))).json();
    expect([status, result?.content[0].text]).toEqual([202, '"done"']);
  });
});

test.each(["2026", "2025"])("a slow answer reaches the %s client whole", async (via) => {
  upstream.answer = () => new Promise((resolve) => setTimeout(resolve, 1000, done()));
  expect(await (await postern.connect("api", { via })).call("read")).toMatchObject({ text: '"done"' });
});
