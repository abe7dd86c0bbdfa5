import { Hono } from "hono";
import { createPostern } from "postern";
import catalog from "../.postern/worker/catalog.js";

const postern = createPostern({
  catalog,
  basePath: "/agents",
  hooks: {
    beforeCall({ input }) {
      if (Number(input.id) < 1000) return "Orders below 1000 are archived.";
    },
    signRequest: (_request, { caller }) => ({ "x-caller": caller.name }),
    afterCall(value) {
      const { totalCents, ...order } = value as { totalCents: number };
      return { ...order, total: `$${(totalCents / 100).toFixed(2)}` };
    },
  },
});

const app = new Hono<{ Bindings: object }>();
app.get("/", (c) => c.text("The shop"));
// OAuth clients look for metadata at the root of the host, outside the base path.
app.on("ALL", ["/agents/*", "/.well-known/*"], (c) => postern.fetch(c.req.raw, c.env, c.executionCtx));

export const { Confirmation, Limiter, SseRunner, SseSession } = postern;
export default app;
