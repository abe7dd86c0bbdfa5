import { Hono } from "hono";
import type { Env } from "../../runtime/platform/env.ts";

export const approval = new Hono<{ Bindings: Env }>();

approval.on(["GET", "POST"], "/approve/:token", async (c) =>
  (await import("./approve.ts")).approve(c.req.param("token"), c.req.raw, c.env),
);
