import { Hono } from "hono";
import { unauthorised } from "../../auth/admit.ts";
import { authenticate } from "../../auth/authenticate.ts";
import { callerWithKeyHash, keyCallerId } from "../../auth/callers/keys.ts";
import { checkOrigin } from "../../auth/guards.ts";
import { listQueryIn } from "../../runtime/activity/read/parameters.ts";
import { readPage } from "../../runtime/activity/read/read.ts";
import { OWNER_KEY_SECRET } from "../../catalog/settings.ts";
import type { RouterEnv } from "../../runtime/core/context.ts";
import { HttpError } from "../../runtime/core/http-error.ts";
import { revoke } from "../../runtime/limits/revocation.ts";
import { people } from "./people.ts";
import { unsetEnv } from "./unset-env.ts";

/** What the CLI asks of a deployment, with the owner key. */
export const admin = new Hono<RouterEnv>();

admin.use(checkOrigin, async (c, next) => {
  const caller = await authenticate(c.env.context);
  if (!caller) throw unauthorised(c.env.context);
  if (caller.role !== "owner") throw new HttpError(403, "Only the owner key may do this.");
  await next();
});

admin.get("/activity", async (c) => {
  const page = await readPage(c.env.context, "everyone", listQueryIn(c.req.query()));
  return c.json(page, 200, { "Cache-Control": "no-store" });
});

admin.route("/people", people);

admin.get("/status", (c) => {
  const { context } = c.env;
  return c.json({
    servers: [...context.catalog.servers.values()].map(({ info }) => ({
      name: info.name,
      public: Boolean(info.public),
      toolCount: info.toolCount,
      unset: unsetEnv(context, info),
    })),
  });
});

// Any hash is taken: a rollback may bring back a key that this version does not know.
admin.post("/keys/:sha256{[0-9a-f]{64}}/revoke", async (c) => {
  const hash = c.req.param("sha256");
  if ((await callerWithKeyHash(c.env.context, hash))?.role === "owner")
    throw new HttpError(
      400,
      `The owner key cannot be revoked. Give ${OWNER_KEY_SECRET} a new value instead.`,
    );
  await revoke(c.env.context, keyCallerId(hash));
  return c.json({ revoked: true });
});
