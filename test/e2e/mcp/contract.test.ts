import { once } from "node:events";
import { setTimeout as sleep } from "node:timers/promises";
import { afterAll, beforeEach, describe, expect, test, vi } from "vitest";
import { tokenIn } from "../../support/clients.ts";
import { sha256, startPostern } from "../../support/postern.ts";
import { startUpstream } from "../../support/upstream.ts";

const TRANSPORTS = ["2026", "2025", "sse"];
const keyOf = (name) => `postern_${name}_0123456789abcdef0123456789abcdef`;

const hangUps = [];
const upstream = await startUpstream(({ path, headers }, response) => {
  if (path === "/slow") return void hangUps.push(once(response, "close"));
  if (path === "/orders/404") return { status: 404, json: { message: "no such order" } };
  if (path === "/tags") return { json: { tags: ["new", "sale"] } };
  return { json: { path, tenant: headers["x-tenant"] } };
});

const byId = { type: "object", properties: { id: { type: "string" } }, required: ["id"] };
const tool = (name, path, { http, ...rest } = {}) => ({
  name,
  description: `Calls ${name}.`,
  ...(path.includes("input.id") && { input: byId }),
  http: { url: upstream.url + path, ...http },
  ...rest,
});
const tools = [
  tool("get_order", "/orders/{{input.id}}", { title: "Get an order" }),
  tool("cancel_order", "/orders/{{input.id}}/cancel", {
    http: { method: "POST" },
    confirm: { preview: { http: { url: `${upstream.url}/orders/{{input.id}}` } } },
  }),
  tool("list_tags", "/tags", {
    output: { select: "tags", schema: { type: "array", items: { type: "string" } } },
  }),
  tool("get_tenant", "/tenant", { http: { headers: { "X-Tenant": "{{request.headers.x-tenant}}" } } }),
  tool("wait", "/slow", { http: { timeoutMs: 120_000 } }),
];
const key = (name, rules) => ({ name, sha256: sha256(keyOf(name)), servers: ["shop"], ...rules });
const postern = await startPostern({
  "specs/shop.json": {
    specVersion: 1,
    name: "The Shop",
    version: "2.1.0",
    instructions: "Look before you cancel.",
    tools,
  },
  "postern.yaml": {
    rateLimit: "off",
    keys: [
      key("reader", { readOnly: true }),
      ...TRANSPORTS.map((via) => key(`limited-${via}`, { rateLimit: { perMinute: 2 } })),
    ],
  },
});
afterAll(() => Promise.all([postern.close(), upstream.close()]));
beforeEach(() => {
  upstream.requests.length = 0;
  hangUps.length = 0;
});

const sent = () => upstream.requests.map(({ method, path }) => `${method} ${path}`);

/** Starts a call that the API never answers, and gives a promise of the API's connection closing. */
async function startWaiting(client, options) {
  const before = hangUps.length;
  client.call("wait", {}, options).catch(() => {});
  await vi.waitFor(() => expect(hangUps).toHaveLength(before + 1), 20_000);
  return { hungUp: hangUps[before] };
}

describe.each(TRANSPORTS)("through the %s client", (via) => {
  const connect = (options) => postern.connect("shop", { via, ...options });

  test("the server introduces itself", async () => {
    const { sdk } = await connect();
    expect(sdk.getServerVersion()).toMatchObject({ name: "shop", title: "The Shop", version: "2.1.0" });
    expect(sdk.getInstructions()).toMatch(/^Look before you cancel\.\n\nA result that ends in "more: X"/);
  });

  test("no key, no connection", async () => {
    await expect(connect({ key: null })).rejects.toThrow(/401|valid key/);
  });

  test("list: every tool, with its title and hints", async () => {
    const listed = await (await connect()).list();
    expect(listed.map(({ name }) => name)).toEqual(tools.map(({ name }) => name));
    expect(listed[0]).toMatchObject({ title: "Get an order", annotations: { readOnlyHint: true } });
  });

  test("list: only what the key may call", async () => {
    const client = await connect({ key: keyOf("reader") });
    expect((await client.list()).map(({ name }) => name)).not.toContain("cancel_order");
    await expect(client.call("cancel_order", { id: "1" })).rejects.toMatchObject({ code: -32602 });
  });

  test("list: a cursor that was never given is an error", async () => {
    await expect((await connect()).sdk.listTools({ cursor: "2" })).rejects.toMatchObject({ code: -32602 });
  });

  test("call: each of many at once gets its own answer", async () => {
    const client = await connect();
    const ids = Array.from({ length: 20 }, (_, id) => String(id));
    const results = await Promise.all(ids.map((id) => client.call("get_order", { id })));
    expect(results.map(({ text }) => text)).toEqual(ids.map((id) => `{"path":"/orders/${id}"}`));
  });

  test("call: a header that the spec names reaches the API", async () => {
    await (await connect({ headers: { "x-tenant": "tenant-acme" } })).call("get_tenant");
    expect(upstream.requests[0].headers["x-tenant"]).toBe("tenant-acme");
  });

  test("call: a list as structured content fits the schema that was listed", async () => {
    const client = await connect();
    const { outputSchema } = (await client.list()).find(({ name }) => name === "list_tags");
    const { structuredContent } = await client.call("list_tags");
    const tags = ["new", "sale"];
    expect([(outputSchema.anyOf?.[0] ?? outputSchema).type, structuredContent]).toEqual(
      via === "2026" ? ["array", tags] : ["object", { result: tags }],
    );
  });

  test.each([
    { given: "an API's 404", input: { id: "404" }, want: /404.*no such order/s, requests: 1 },
    { given: "a bad argument", input: { id: 1 }, want: /id/, requests: 0 },
  ])("error: $given is a result", async ({ input, want, requests }) => {
    const result = await (await connect()).call("get_order", input);
    expect(result).toMatchObject({ isError: true, text: expect.stringMatching(want) });
    expect(sent()).toHaveLength(requests);
  });

  test("error: an unknown tool is a protocol error", async () => {
    await expect((await connect()).call("nothing")).rejects.toMatchObject({ code: -32602 });
  });

  test("limit: the call over the limit is not sent", async () => {
    const client = await connect({ key: keyOf(`limited-${via}`) });
    const results = [];
    for (const id of ["1", "2", "3"]) results.push(await client.call("get_order", { id }));
    expect(results.map(({ isError }) => isError)).toEqual([false, false, true]);
    expect(results[2].text).toContain("Rate limit reached");
    expect(sent()).toHaveLength(2);
  });

  test("confirm: a token acts once, whichever transport issued it", async () => {
    const client = await connect();
    const other = await connect({ via: TRANSPORTS.at(TRANSPORTS.indexOf(via) - 1) });
    const confirmation = tokenIn(await other.call("cancel_order", { id: "7" }));
    expect(await client.call("cancel_order", { id: "7", confirmation })).toMatchObject({ isError: false });
    expect(await client.call("cancel_order", { id: "7", confirmation })).toMatchObject({ isError: true });
    expect(sent()).toEqual(["GET /orders/7", "POST /orders/7/cancel"]);
  });
});

test.each(["2026", "sse"])("cancel: a %s client aborts the API's request, and carries on", async (via) => {
  const client = await postern.connect("shop", { via });
  const controller = new AbortController();
  const { hungUp } = await startWaiting(client, { signal: controller.signal });
  controller.abort();
  await hungUp;
  expect(await client.call("get_order", { id: "1" })).toMatchObject({ isError: false });
});

describe.each(["2026", "sse"])("a user behind the %s client", (via) => {
  test("confirm: is asked about each call, and only what they accept is done", async () => {
    const questions = Promise.withResolvers();
    let count = 0;
    async function onQuestion({ message }) {
      if (++count === 2) questions.resolve();
      await questions.promise;
      return message.includes("/orders/yes")
        ? { action: "accept", content: { confirm: true } }
        : { action: "decline" };
    }
    const client = await postern.connect("shop", { via, onQuestion });
    const results = await Promise.all(["no", "yes"].map((id) => client.call("cancel_order", { id })));
    expect(results.map(({ isError }) => isError)).toEqual([true, false]);
    expect(sent().filter((line) => line.startsWith("POST"))).toEqual(["POST /orders/yes/cancel"]);
  });
});

test.each(TRANSPORTS)("cancel: a %s client that disconnects aborts the API's request", async (via) => {
  const client = await postern.connect("shop", { via });
  const { hungUp } = await startWaiting(client);
  await client.close();
  await expect(hungUp).resolves.toEqual([]);
});

test("cancel: a 2025 client's notification does not stop another client's call with the same id", async () => {
  const [staying, leaving] = await Promise.all([1, 2].map(() => postern.connect("shop", { via: "2025" })));
  const { hungUp } = await startWaiting(staying);
  await leaving.call("get_order", { id: "1" });
  await leaving.sdk.notification({ method: "notifications/cancelled", params: { requestId: 1 } });
  expect(await Promise.race([hungUp, sleep(1500, "still running")])).toBe("still running");
});
