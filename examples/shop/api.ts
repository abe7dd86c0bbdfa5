import { Hono } from "hono";
import { HTTPException } from "hono/http-exception";
import { z } from "zod";
import { listen, type RunningApi } from "../listen.ts";
import { firstOrders, type Order, PRODUCTS } from "./data.ts";
import document from "./specs/openapi/shop.json" with { type: "json" };

const search = z.object({
  q: z.string().default(""),
  category: z.string().optional(),
  limit: z.coerce.number().int().min(1).max(20).default(10),
  cursor: z.string().optional(),
});

const newOrder = z.strictObject({
  items: z.array(z.strictObject({ productId: z.string(), quantity: z.int().min(1).max(100) })).min(1),
  customerEmail: z.email().default("guest@example.com"),
});

function refuse(status: 400 | 401 | 404 | 409, code: string, message: string): never {
  throw new HTTPException(status, { res: Response.json({ code, message }, { status }) });
}

function parse<Output>(form: z.ZodType<Output>, value: unknown): Output {
  const { data, error } = form.safeParse(value);
  return error ? refuse(400, "invalid_request", z.prettifyError(error)) : data;
}

const productWith = (id: string) =>
  PRODUCTS.find((product) => product.id === id) ??
  refuse(404, "product_not_found", `There is no product ${id}.`);

function searchProducts({ q, category, limit, cursor }: z.output<typeof search>) {
  const found = PRODUCTS.filter((product) => (category ?? product.category) === product.category).filter(
    ({ name, description }) => `${name} ${description}`.toLowerCase().includes(q.toLowerCase()),
  );
  const cursorOf = ({ id }: { id: string }) => Buffer.from(id).toString("base64url");
  const start = cursor === undefined ? 0 : found.findIndex((product) => cursorOf(product) === cursor);
  if (start < 0) refuse(400, "invalid_cursor", "The cursor is not from this search.");
  const next = found[start + limit];
  return { items: found.slice(start, start + limit), nextCursor: next ? cursorOf(next) : null };
}

/** A small shop that keeps its orders in memory. */
export function startShop({ port = 0, apiKey }: { port?: number; apiKey: string }): Promise<RunningApi> {
  const orders = new Map(firstOrders().map((order) => [order.id, order]));
  const byIdempotencyKey = new Map<string, { payload: string; order: Order }>();
  const orderWith = (id: string) =>
    orders.get(id) ?? refuse(404, "order_not_found", `There is no order ${id}.`);

  const app = new Hono();
  app.get("/health", (c) => c.json({ status: "ok" }));
  app.get("/openapi.json", (c) => c.json({ ...document, servers: [{ url: new URL(c.req.url).origin }] }));
  app.use((c, next) =>
    c.req.header("x-api-key") === apiKey ? next() : refuse(401, "unauthorized", "Send a valid X-API-Key."),
  );

  app.get("/products", (c) => c.json(searchProducts(parse(search, c.req.query()))));
  app.get("/products/:id", (c) => c.json(productWith(c.req.param("id"))));
  app.get("/orders/:id", (c) => c.json(orderWith(c.req.param("id"))));

  app.post("/orders", async (c) => {
    const key = c.req.header("idempotency-key") || refuse(400, "invalid_request", "Send an Idempotency-Key.");
    const wanted = parse(newOrder, await c.req.json().catch(() => undefined));
    const payload = JSON.stringify(wanted);
    const earlier = byIdempotencyKey.get(key);
    if (earlier?.payload === payload) return c.json(earlier.order, 200);
    if (earlier)
      refuse(
        409,
        "idempotency_conflict",
        "This idempotency key was used for a different order. Use a new key for a new order.",
      );

    const totalCents = wanted.items.reduce(
      (sum, item) => sum + productWith(item.productId).priceCents * item.quantity,
      0,
    );
    const order: Order = { id: `o-${1001 + orders.size}`, status: "placed", ...wanted, totalCents };
    orders.set(order.id, order);
    byIdempotencyKey.set(key, { payload, order });
    return c.json(order, 201);
  });

  app.post("/orders/:id/cancel", (c) => {
    const order = orderWith(c.req.param("id"));
    if (order.status !== "placed")
      refuse(409, "not_cancellable", `Order ${order.id} is already ${order.status}.`);
    order.status = "cancelled";
    return c.json(order);
  });

  app.notFound((c) => c.json({ code: "not_found", message: "There is no such route." }, 404));
  return listen(app, port);
}

if (import.meta.main) {
  const { PORT = "8788", SHOP_API_KEY = "sample-shop-key" } = process.env;
  const { url } = await startShop({ port: Number(PORT), apiKey: SHOP_API_KEY });
  console.log(`The sample shop's document is at ${url}/openapi.json, and its key is ${SHOP_API_KEY}`);
}
