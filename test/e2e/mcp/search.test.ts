import { readFileSync } from "node:fs";
import { afterAll, beforeEach, describe, expect, test } from "vitest";
import { parse } from "yaml";
import { tokensOf, toolList } from "../../../src/compiler/tables/listing-mode.ts";
import { tokenIn } from "../../support/clients.ts";
import { sha256, startPostern } from "../../support/postern.ts";
import { compile, openapi } from "../../support/project.ts";
import { startUpstream } from "../../support/upstream.ts";

const FOUR = ["search_tools", "describe_tool", "call_read_tool", "call_write_tool"];
const SECRET = "shop-secret-0123456789";
const order = { id: 7, token: SECRET, email: "a@b.example", lines: [{ sku: "tea", count: 2 }] };
const upstream = await startUpstream(() => ({ json: order }));

const responses = { 200: { description: "OK" } };
const id = { name: "id", in: "path", required: true, schema: { type: "integer" } };
const operation = (operationId, summary, rest = {}) => ({ operationId, summary, responses, ...rest });
const newOrder = {
  type: "object",
  required: ["sku"],
  properties: {
    sku: { type: "string" },
    note: { type: "string", description: "For the packer. Never printed." },
  },
};
const line = { properties: { sku: { type: "string" }, count: { type: "integer" } } };
const orderSchema = {
  properties: { id: { type: "integer" }, email: { type: "string" }, lines: { type: "array", items: line } },
};
const shop = openapi(upstream.url, {
  "/orders": {
    get: operation("listOrders", "List orders", {
      parameters: ["page", "per_page"].map((name) => ({ name, in: "query", schema: { type: "integer" } })),
    }),
    post: operation("createOrder", "Create an order", {
      requestBody: { required: true, content: { "application/json": { schema: newOrder } } },
    }),
  },
  "/orders/{id}": {
    parameters: [id],
    get: operation("getOrder", "Get an order", {
      responses: { 200: { description: "OK", content: { "application/json": { schema: orderSchema } } } },
    }),
    delete: operation("deleteOrder", "Delete an order"),
  },
  "/products": { get: operation("searchProducts", "Search products") },
});

const [manualSpec, manualAnswer, manualCall] = readFileSync(
  new URL("../../../docs/search.md", import.meta.url),
  "utf8",
)
  .matchAll(/^```(?:yaml|json)\n(.*?)^```/gms)
  .map(([, text]) => parse(text));

const rulesByKey = {
  reader: { readOnly: true },
  narrow: { tools: ["get*", "search*"], denyTools: ["searchProducts"] },
  slow: { rateLimit: { perMinute: 1 } },
};
const keyOf = (name) => `${name}-key-0123456789abcdef0123456789abcdef`;

const postern = await startPostern(
  {
    "specs/openapi/shop.json": shop,
    "specs/manual.json": manualSpec,
    "specs/shop.json": {
      specVersion: 1,
      listing: "search",
      secrets: [{ name: "SHOP_KEY", hosts: [upstream.host] }],
      defaults: { output: { redact: ["email"] } },
      api: {
        document: "./openapi/shop.json",
        expose: "all",
        confirm: "destructive",
        headers: { "X-Key": "{{secrets.SHOP_KEY}}" },
      },
      tools: [{ name: "ping", description: "Checks the shop.", http: { url: `${upstream.url}/ping` } }],
    },
    "postern.yaml": {
      rateLimit: "off",
      keys: Object.entries(rulesByKey).map(([name, rules]) => ({
        name,
        sha256: sha256(keyOf(name)),
        servers: ["shop"],
        ...rules,
      })),
    },
  },
  { vars: { SHOP_KEY: SECRET } },
);
afterAll(() => Promise.all([postern.close(), upstream.close()]));
beforeEach(() => void (upstream.requests.length = 0));

const owner = await postern.connect("shop");
const as = (name) => postern.connect("shop", { key: keyOf(name) });
const search = async (client, query) => JSON.parse((await client.call("search_tools", { query })).text).tools;
const namesOf = (tools) => tools.map(({ name }) => name);
const orderSeven = { pathParameters: { id: 7 } };

describe("listing", () => {
  const documentOf = (count, description = "") =>
    openapi(
      upstream.url,
      Object.fromEntries(
        Array.from({ length: count }, (_, n) => [
          `/t${n}`,
          { get: operation(`t${n}`, "Get", { description }) },
        ]),
      ),
    );
  const wordy = {
    name: "q",
    in: "query",
    schema: { enum: Array.from({ length: 25 }, (_, n) => `${n}x${n}y${n}z`) },
  };
  const costly = documentOf(40);
  for (const item of Object.values(costly.paths))
    item.parameters = [..."abcd"].map((name) => ({ ...wordy, name }));
  const compileWith = (document, rest) =>
    compile({
      "specs/openapi/a.json": document,
      "specs/a.json": { specVersion: 1, api: { document: "./openapi/a.json", expose: "all" }, ...rest },
    });

  test.each([
    ["64 tools", documentOf(64), {}, "full"],
    ["65 tools", documentOf(65), {}, "search"],
    ["40 tools of over 15,000 tokens", costly, {}, "search"],
    ["65 tools, told to list", documentOf(65), { listing: "full" }, "full"],
    ["one tool, told to search", documentOf(1), { listing: "search" }, "search"],
  ])("%s", async (_name, document, rest, want) => {
    expect((await compileWith(document, rest)).servers[0].listing).toBe(want);
  });

  test.each([
    ["search", []],
    ["full", [expect.stringContaining("maxListTokens")]],
  ])("maxListTokens counts what %s listing gives", async (listing, want) => {
    const { problems } = await compileWith(documentOf(65), { listing, maxListTokens: 650 });
    expect(problems.all.filter(({ severity }) => severity === "error").map(({ message }) => message)).toEqual(
      want,
    );
  });
});

test("search mode's own tools list in at most 650 tokens", async () => {
  const tags = ["Customer subscription schedules", "Point-of-sale terminals", "Disputes"];
  const paths = Object.fromEntries(
    tags.map((tag, n) => [`/t${n}`, { get: operation(`t${n}`, "Get", { tags: [tag] }) }]),
  );
  const info = { title: "The Example Payments Platform's REST API, version 2027-01", version: "1" };
  const { servers } = await compile({
    "specs/openapi/a.json": openapi(upstream.url, paths, { info }),
    "specs/a.json": {
      specVersion: 1,
      listing: "search",
      api: { document: "./openapi/a.json", expose: "all" },
    },
  });
  expect(await tokensOf(toolList(servers[0]))).toBeLessThanOrEqual(650);
  expect(await tokensOf((await owner.list()).slice(1))).toBeLessThanOrEqual(650);
});

describe.each(["2026", "2025", "sse"])("through the %s client", (via) => {
  test("chosen tools stay listed beside the four, and are found too", async () => {
    const client = await postern.connect("shop", { via });
    expect(namesOf(await client.list())).toEqual(["ping", ...FOUR, "run_read_script", "run_write_script"]);
    expect(await search(client, "check the shop")).toMatchObject([{ name: "ping" }]);
  });

  test("a hit is enough to make the call", async () => {
    const client = await postern.connect("shop", { via });
    const [{ name, write }] = await search(client, "place an order");
    expect(write).toBe("{sku,note?}");
    const result = await client.call("call_write_tool", { name, arguments: { sku: "string" } });
    expect(result).toMatchObject({ isError: false });
    expect(upstream.requests).toMatchObject([{ method: "POST", url: "/orders", body: '{"sku":"string"}' }]);
  });
});

test("the manual's example", async () => {
  const client = await postern.connect("manual");
  expect(await search(client, ["look up an order", "place an order"])).toEqual(
    expect.arrayContaining(manualAnswer.tools),
  );
  expect(namesOf(await search(client, "assortment"))).toEqual(["find_products"]);
  expect((await client.call("call_read_tool", manualCall)).text).toBe('{"id":7,"lines":[{"sku":"tea"}]}');
});

test.each([[["place an order", "unicorns"]], ['["place an order","unicorns"]']])(
  "a search for %j says which need found nothing",
  async (query) => {
    const answer = JSON.parse((await owner.call("search_tools", { query })).text);
    expect([answer.tools[0].name, answer.unmatched]).toEqual(["createOrder", ["unicorns"]]);
  },
);

test("a paged list is marked", async () => {
  expect((await search(owner, "list orders"))[0].read).toBe("{page?:int,per_page?:int} → paged");
  expect(JSON.parse((await owner.call("describe_tool", { name: "listOrders" })).text).returns).toBe("paged");
});

test("the server says which API it is, unless the operator does", async () => {
  expect(owner.sdk.getInstructions()).toContain("6 tools of Test API (orders, products)");
  expect((await owner.list())[1].description).toContain("Test API (orders, products)");
  const { servers } = await compile({
    "specs/openapi/shop.json": shop,
    "specs/a.json": { ...manualSpec, instructions: "Ours." },
  });
  expect(servers[0].info.instructions).toBe("Ours.");
});

test("describe_tool shows what a tool returns, less what is redacted", async () => {
  const { returns } = JSON.parse((await owner.call("describe_tool", { name: "getOrder" })).text);
  expect(returns).toBe("{id:int,lines:[{count,sku}]}");
});

test("describe_tool gives optional arguments and whole descriptions", async () => {
  const tool = JSON.parse((await owner.call("describe_tool", { name: "createOrder" })).text);
  expect(tool).toMatchObject({
    operation: "POST /orders",
    inputSchema: { properties: { requestBody: newOrder } },
  });
});

test.each([
  ["call_read_tool", { name: "createOrder", arguments: { requestBody: { sku: "tea" } } }, "call_write_tool"],
  ["call_read_tool", { name: "getOrder", arguments: { pathParameters: { id: "x" } } }, "integer"],
  ["call_read_tool", { name: "getOrder", ...orderSeven }, "pathParameters"],
  ["call_read_tool", { name: "call_write_tool" }, "Unknown tool"],
  ["describe_tool", { name: "getOrders" }, 'Nearest: [{"name":"listOrders"'],
  ["describe_tool", { name: "unicorn" }, "search_tools"],
  ["search_tools", {}, "query"],
  ["search_tools", { query: Array(11).fill("orders") }, "up to 10 needs"],
])("%s refuses %j and sends nothing", async (tool, input, want) => {
  expect(await owner.call(tool, input)).toMatchObject({ isError: true, text: expect.stringContaining(want) });
  expect(upstream.requests).toEqual([]);
});

test("fields choose from what redaction left", async () => {
  const fields = ["email", "token", "lines.count"];
  const { content } = await owner.call("call_read_tool", { name: "getOrder", arguments: orderSeven, fields });
  expect(JSON.parse(content[0].text)).toEqual({
    token: expect.not.stringContaining(SECRET),
    lines: [{ count: 2 }],
  });
});

test("a guard holds through call_write_tool", async () => {
  const asked = await owner.call("call_write_tool", { name: "deleteOrder", arguments: orderSeven });
  expect([asked.isError, upstream.requests]).toEqual([true, []]);
  const confirmed = { name: "deleteOrder", arguments: { ...orderSeven, confirmation: tokenIn(asked) } };
  expect(await owner.call("call_write_tool", confirmed)).toMatchObject({ isError: false });
  expect(await owner.call("call_write_tool", confirmed)).toMatchObject({ isError: true });
  expect(upstream.requests).toMatchObject([{ method: "DELETE", url: "/orders/7" }]);
});

describe("a key's rules", () => {
  test.each([
    ["reader", ["getOrder", "listOrders"], "createOrder"],
    ["narrow", ["getOrder"], "listOrders"],
  ])("%s finds only its own tools, and the others do not exist for it", async (key, want, name) => {
    const client = await as(key);
    expect(namesOf(await search(client, "orders")).sort()).toEqual(want);
    expect(namesOf(await search(client, name))).not.toContain(name);
    for (const tool of ["describe_tool", "call_read_tool", "call_write_tool"]) {
      expect((await client.call(tool, { name })).text).toContain("Unknown tool");
    }
    expect(upstream.requests).toEqual([]);
  });

  test("its rate limit counts calls, and not searches", async () => {
    const client = await as("slow");
    await search(client, "orders");
    const call = () => client.call("call_read_tool", { name: "listOrders" });
    expect([(await call()).isError, (await call()).isError]).toEqual([false, true]);
    expect(upstream.requests).toHaveLength(1);
  });
});

test("the log names the real tool, and no fault or caller comes from start-up", async () => {
  await owner.call("call_read_tool", { name: "searchProducts" });
  await expect.poll(() => postern.logs.join()).toContain('"tool":"searchProducts"');
  const lines = postern.logs.filter((line) => line.startsWith("{")).map((line) => JSON.parse(line));
  expect(lines.filter(({ caller }) => caller !== "owner" && !(caller in rulesByKey))).toEqual([]);
});

test.each([
  ["茶叶库存", "分页查询茶叶库存"],
  ["список заказов", "Получить список заказов"],
  ["größe", "Größe ändern"],
])("a document's own words are found in any script: %s", async (query, summary) => {
  const tools = [summary, "Something else"].map((description, index) => ({
    name: `tool${index}`,
    description,
    http: { url: "https://api.example.com" },
  }));
  const worker = await startPostern({ "specs/a.json": { specVersion: 1, listing: "search", tools } });
  try {
    const { text } = await (await worker.connect("a")).call("search_tools", { query });
    expect(text).toContain("tool0");
  } finally {
    await worker.close();
  }
});
