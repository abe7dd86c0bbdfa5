import { Hono } from "hono";
import { checkOrigin } from "../auth/guards.ts";
import { ENDPOINTS } from "../auth/oauth/resource.ts";
import { whereOffered } from "../auth/oauth/routes.ts";
import type { RouterEnv } from "../runtime/core/context.ts";
import { admin } from "./admin/routes.ts";

/** Pages are loaded on their first visit, so that they cost start-up and tool calls nothing. */
export const web = new Hono<RouterEnv>();

web.on(["GET", "POST"], ENDPOINTS.authorize, whereOffered, async (c) =>
  (await import("./sign-in/sign-in.ts")).signIn(c.env.context),
);
web.on(["GET", "POST"], "/approve/:token", async (c) =>
  (await import("./approval/approve.ts")).approve(c.env.context, c.req.param("token")),
);
web.on("GET", ["/approvals", "/approvals/:id{[0-9a-f]{32}}"], checkOrigin, async (c) =>
  (await import("./approval/api.ts")).serveApprovals(c.env.context, c.req.param()),
);
web.post("/approvals/:id/:decision{approve|decline|withdraw}", checkOrigin, async (c) =>
  (await import("./approval/api.ts")).serveApprovals(c.env.context, c.req.param()),
);

web.on(["PUT", "DELETE"], "/:server/credentials/:name", checkOrigin, async (c) =>
  (await import("./connect/credentials.ts")).changeCredential(
    c.env.context,
    c.req.param("server"),
    c.req.param("name"),
  ),
);
web.on("GET", ["/sign-in/:provider/callback", "/connect/:server/callback"], async (c) =>
  (await import("./connect/callback.ts")).callback(c.env.context),
);
const connect = () => import("./connect/connect.ts");
web.on(["GET", "POST"], "/connect", async (c) => (await connect()).connectPage(c.env.context));
web.on(["GET", "POST"], "/connect/:server/:tag", async (c) =>
  (await connect()).connectPage(c.env.context, c.req.param()),
);

const session = () => import("./sign-in/browser-session.ts");
web.post("/sign-in", async (c) => (await session()).startSession(c.env.context));
web.post("/sign-out", async (c) => (await session()).endSession(c.env.context));
web.post("/console/ticket", async (c) => (await session()).consoleTicket(c.env.context));

const webConsole = () => import("./console/serve.tsx");
web.get("/", async (c) => (await webConsole()).serveShell(c.env.context));
web.get("/console/script.js", async () => (await webConsole()).serveScript());
web.get("/console/view", checkOrigin, async (c) => (await webConsole()).serveView(c.env.context));

web.route("/admin", admin);
