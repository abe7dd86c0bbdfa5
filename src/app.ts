import { Hono } from "hono";
import { getPathNoStrict } from "hono/utils/url";
import { admit, admitToAll } from "./auth/admit.ts";
import { checkHost, checkOrigin } from "./auth/guards.ts";
import { oauth } from "./auth/oauth/routes.ts";
import { requireHttps } from "./auth/require-https.ts";
import { sse } from "./mcp/sse/routes.ts";
import { serveStreamable } from "./mcp/streamable/streamable.ts";
import { routeOf, type RouterEnv, type WorkerContext } from "./runtime/core/context.ts";
import { errorResponse, HttpError } from "./runtime/core/http-error.ts";
import { web } from "./web/routes.ts";

const NO_ROUTE = "/-";

// Not strict, since a pasted URL often ends in a slash.
const app = new Hono<RouterEnv>({
  getPath: (request, { env } = {}) => (env && routeOf(env.context, getPathNoStrict(request))) ?? NO_ROUTE,
});

app.use(checkHost);
app.get("/health", (c) => c.json({ status: "ok" }));
app.use(requireHttps);
app.all("/mcp", checkOrigin, async (c) => serveStreamable(await admitToAll(c.env.context)));
app.all("/:server/mcp", checkOrigin, async (c) =>
  serveStreamable(await admit(c.env.context, c.req.param("server"))),
);
app.route("/", sse).route("/", oauth).route("/", web);

app.notFound((c) =>
  errorResponse(new HttpError(404, "Not found. A server's URL ends in /<server>/mcp."), c.env.context),
);
app.onError((error, c) => errorResponse(error, c.env.context));

export const serve = (context: WorkerContext): Response | Promise<Response> =>
  app.fetch(context.request, { context });
