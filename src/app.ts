import { Hono } from "hono";
import { admin } from "./web/admin/routes.ts";
import { enter } from "./auth/admit.ts";
import { requireHttps } from "./auth/require-https.ts";
import { approval } from "./web/approval/routes.ts";
import { webConsole } from "./web/console/routes.ts";
import type { Env } from "./runtime/platform/env.ts";
import { checkHost, checkOrigin } from "./auth/guards.ts";
import { answerError, HttpError } from "./runtime/core/http-error.ts";
import { serveStreamable } from "./mcp/streamable/streamable.ts";
import { oauth } from "./auth/oauth/routes.ts";
import { sse } from "./mcp/sse/routes.ts";

// Not strict, since a pasted URL often ends in a slash.
export const app = new Hono<{ Bindings: Env }>({ strict: false });

app.use(checkHost);
app.get("/health", (c) => c.json({ status: "ok" }));
app.use(requireHttps);
app.all("/:server/mcp", checkOrigin, async (c) => serveStreamable(c.req.raw, await enter(c)));
app.route("/", sse).route("/", oauth).route("/", approval).route("/", webConsole).route("/admin", admin);

app.notFound(() => answerError(new HttpError(404, "Not found. A server's URL ends in /<server>/mcp.")));
app.onError(answerError);
