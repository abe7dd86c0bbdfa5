import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { startOrders } from "../../../examples/orders/api.ts";
import { startShop } from "../../../examples/shop/api.ts";
import { tokenIn } from "../../support/clients.ts";
import { repoFile } from "../../support/examples.ts";
import { startPostern } from "../../support/postern.ts";
import { startUpstream } from "../../support/upstream.ts";

const SHOP_API_KEY = "shop-key-for-tests";
const shop = await startShop({ apiKey: SHOP_API_KEY });
const orders = await startOrders();
const post = { userId: 1, id: 7, title: "Hello", body: "First words." };
const placeholder = await startUpstream(({ method, path, body }) => {
  if (method === "POST") return { status: 201, json: { ...JSON.parse(body), id: 101 } };
  return { json: path === "/posts" ? [post] : post };
});

const postern = await startPostern(
  {
    "specs/shop.yaml": repoFile("examples/shop/specs/shop.yaml", {
      "127.0.0.1:8788": new URL(shop.url).host,
    }),
    "specs/openapi/shop.json": repoFile("examples/shop/specs/openapi/shop.json"),
    "specs/orders.yaml": repoFile("examples/orders/specs/orders.yaml", {
      "127.0.0.1:8789": new URL(orders.url).host,
    }),
    "specs/posts.yaml": repoFile("specs/posts.yaml", {
      "https://jsonplaceholder.typicode.com": placeholder.url,
    }),
  },
  { vars: { SHOP_API_KEY, ORDERS_API_URL: orders.url } },
);
afterAll(() => Promise.all([postern, shop, orders, placeholder].map((each) => each.close())));

describe("orders", () => {
  let client;
  beforeAll(async () => {
    client = await postern.connect("orders");
  });

  test("gives the status and total, and no email", async () => {
    expect((await client.list()).map(({ name }) => name)).toEqual(["get_order"]);
    expect((await client.call("get_order", { order_id: "1001" })).text).toBe(
      '{"id":"1001","status":"shipped","total":"49.90"}',
    );
  });

  test("a missing order is a normal answer", async () => {
    expect(await client.call("get_order", { order_id: "9999" })).toMatchObject({
      isError: false,
      text: "Order 9999 was not found.",
    });
  });

  test.each(["1001/../admin", "1001?x=1", "", "١٠٠١", "１００１", "1001.0", "1001\n", 1001])(
    "refuses %j with advice",
    async (id) => {
      const result = await client.call("get_order", { order_id: id });
      expect(result.isError).toBe(true);
      expect(result.text).toMatch(/order_id .*ASCII digits/);
      await expect
        .poll(() => JSON.parse(postern.logs.at(-1)))
        .toMatchObject({ outcome: "invalid", status: null });
    },
  );

  test("a stopped API is unreachable, never not found", async () => {
    await orders.close();
    const result = await client.call("get_order", { order_id: "1001" });
    expect(result).toMatchObject({ isError: true, text: "The API is unreachable. Try again later." });
  });
});

describe.each(["2026", "2025"])("posts, through the %s client", (via) => {
  test("lists by user", async () => {
    const client = await postern.connect("posts", { via });
    expect((await client.call("list_posts", { userId: 1 })).text).toBe('[{"id":7,"title":"Hello"}]');
    expect(placeholder.requests.at(-1).url).toBe("/posts?userId=1");
  });

  test("gets one as structured output", async () => {
    const client = await postern.connect("posts", { via });
    expect((await client.list())[1].outputSchema.required).toEqual(["id", "title", "body"]);
    expect((await client.call("get_post", { id: 7 })).structuredContent).toEqual({
      id: 7,
      title: "Hello",
      body: "First words.",
    });
  });

  test("creates one with a typed body", async () => {
    const client = await postern.connect("posts", { via });
    const input = { userId: 3, title: 'Say "hi"', body: "{{secrets.X}}" };
    expect((await client.call("create_post", input)).text).toBe('{"id":101,"title":"Say \\"hi\\""}');
    expect(JSON.parse(placeholder.requests.at(-1).body)).toEqual(input);
  });
});

describe("shop", () => {
  let client;
  beforeAll(async () => {
    client = await postern.connect("shop");
  });
  const json = async (...call) => JSON.parse((await client.call(...call)).content[0].text);

  test("its API is closed but for its document and health", async () => {
    const statuses = await Promise.all(
      ["/health", "/openapi.json", "/products"].map(async (path) => (await fetch(shop.url + path)).status),
    );
    expect(statuses).toEqual([200, 200, 401]);
  });

  test("five operations become four tools", async () => {
    expect((await client.list()).map(({ name }) => name)).toEqual([
      "search_products",
      "get_product",
      "create_order",
      "cancel_order",
    ]);
    await expect(client.call("getOrder", {})).rejects.toMatchObject({ code: -32602 });
  });

  test("pages through products by cursor", async () => {
    const pages = [await json("search_products", {})];
    while (pages.at(-1).nextCursor)
      pages.push(await json("search_products", { cursor: pages.at(-1).nextCursor }));
    expect(pages.map(({ items }) => items.length)).toEqual([5, 5, 2]);
    expect((await json("search_products", { query: "mug" })).items.map(({ id }) => id)).toEqual([
      "p-101",
      "p-102",
    ]);
    expect(await json("get_product", { productId: "p-103" })).toMatchObject({ name: "Stovetop kettle" });
  });

  test("a replay gives the same order, and a changed payload a conflict", async () => {
    const order = {
      idempotencyKey: "k1",
      items: [{ productId: "p-101", quantity: 3 }],
      customerEmail: "a@example.com",
    };
    const [first, replay] = [
      await client.call("create_order", order),
      await client.call("create_order", order),
    ];
    expect(first.text).toMatch(/"totalCents":3600}\nStatus: 201$/);
    expect(first.text).not.toContain("a@example.com");
    expect(replay.text).toBe(first.text.replace("Status: 201", "Status: 200"));
    const changed = await client.call("create_order", {
      ...order,
      items: [{ productId: "p-101", quantity: 4 }],
    });
    expect(changed.isError).toBe(true);
    expect(changed.text).toMatch(/409.*used for a different order/s);
  });

  test("cancelling shows the order first, and acts once", async () => {
    const preview = await client.call("cancel_order", { orderId: "o-1001" });
    expect(preview.isError).toBe(true);
    expect(preview.text).toContain('Preview: {"id":"o-1001","status":"placed","totalCents":2400}');
    const confirmed = { orderId: "o-1001", confirmation: tokenIn(preview) };
    expect(await json("cancel_order", confirmed)).toMatchObject({ status: "cancelled" });
    expect((await client.call("cancel_order", confirmed)).text).toMatch(
      /already used.*succeeded.*"cancelled"/,
    );
  });

  test("a shipped order cannot be cancelled", async () => {
    const confirmation = tokenIn(await client.call("cancel_order", { orderId: "o-1002" }));
    expect((await client.call("cancel_order", { orderId: "o-1002", confirmation })).text).toMatch(
      /409.*already shipped/s,
    );
  });
});
