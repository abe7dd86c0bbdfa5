import { Hono } from "hono";
import { listen, type RunningApi } from "../listen.ts";

const ORDERS = [
  { id: "1001", status: "shipped", total: "49.90", customer_email: "first@example.com" },
  { id: "1002", status: "processing", total: "120.00", customer_email: "second@example.com" },
];

/** An API that says more about an order than an agent should see. */
export function startOrders(port = 0): Promise<RunningApi> {
  const app = new Hono().get("/orders/:id", (c) => {
    const order = ORDERS.find(({ id }) => id === c.req.param("id"));
    return order ? c.json(order) : c.json({ code: "order_not_found", message: "No such order." }, 404);
  });
  return listen(app, port);
}

if (import.meta.main) console.log(`The orders API is at ${(await startOrders(8789)).url}`);
