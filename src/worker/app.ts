import { Hono } from "hono";
import { admin } from "./access/admin.ts";
import { enter } from "./access/enter.ts";
import { requireHttps } from "./access/require-https.ts";
import { approval } from "./approval/routes.ts";
import { webConsole } from "./console/routes.ts";
import type { Env } from "./env.ts";
import { checkHost, checkOrigin } from "./http/guards.ts";
import { answerError, Refusal } from "./http/refusal.ts";
import { serveStreamable } from "./mcp/streamable.ts";
import { oauth } from "./oauth/routes.ts";
import { sse } from "./sse/routes.ts";

// Not strict, since a pasted URL often ends in a slash.
export const app = new Hono<{ Bindings: Env }>({ strict: false });

app.use(checkHost);
app.get("/health", (c) => c.json({ status: "ok" }));
app.use(requireHttps);
app.all("/:server/mcp", checkOrigin, async (c) => serveStreamable(c.req.raw, await enter(c)));
app.route("/", sse).route("/", oauth).route("/", approval).route("/", webConsole).route("/admin", admin);

app.notFound(() => answerError(new Refusal(404, "Not found. A server's URL ends in /<server>/mcp.")));
app.onError(answerError);
