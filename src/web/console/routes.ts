import { Hono } from "hono";
import type { Env } from "../../runtime/platform/env.ts";
import { checkOrigin } from "../../auth/guards.ts";

export const webConsole = new Hono<{ Bindings: Env }>();

// Loaded on the first visit, so that the console costs start-up and tool calls nothing.
const load = () => import("./serve.tsx");

webConsole.get("/", async () => (await load()).serveShell());
webConsole.get("/console/script.js", async () => (await load()).serveScript());
webConsole.get("/console/view", checkOrigin, async (c) => (await load()).serveView(c.req.raw, c.env));
