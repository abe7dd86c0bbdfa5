import { callTool } from "../../src/cli/client/mcp.ts";

const order = { idempotencyKey: "sample-order", items: [{ productId: "p-999", quantity: 1 }] };

const CALLS: [tool: string, input: Record<string, unknown>][] = [
  ["search_products", {}],
  ["search_products", { query: "mug" }],
  ["get_product", { productId: "p-101" }],
  ["get_product", { productId: "p-999" }],
  ["get_product", { id: "p-102" }],
  ["get_product", { productId: "p-102" }],
  ["create_order", order],
];

/** Makes a few real calls, some of which fail, so that the console's Activity and Inbox have something to show. None changes the shop. */
export async function seedActivity(url: string, key: string): Promise<void> {
  for (const [tool, input] of CALLS) await callTool({ url: `${url}/shop/mcp`, key }, tool, input);
  // A question that gets no answer leaves an approval waiting, which the owner may decide.
  await callTool({ url: `${url}/shop/mcp`, key, ask: async () => undefined }, "cancel_order", {
    orderId: "o-1001",
  });
}
