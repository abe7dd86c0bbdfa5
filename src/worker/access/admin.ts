import { Hono } from "hono";
import { type Env, settingIn } from "../env.ts";
import { checkOrigin } from "../http/guards.ts";
import { Refusal } from "../http/refusal.ts";
import { settingsNeeded } from "../../catalog/needed.ts";
import { settings, stores } from "../store.ts";
import { authenticate } from "./authenticate.ts";
import { unauthorised } from "./enter.ts";
import { keyCallerId } from "./keys.ts";
import { revoke } from "./revocation.ts";

/** What the CLI asks of a deployment, with the owner key. */
export const admin = new Hono<{ Bindings: Env }>();

admin.use(checkOrigin, async (c, next) => {
  const caller = await authenticate(c.req.raw, c.env);
  if (!caller) throw unauthorised(c.env);
  if (caller.standing !== "owner") throw new Refusal(403, "Only the owner key may do this.");
  await next();
});

admin.get("/status", (c) =>
  c.json({
    servers: [...stores.values()].map(({ info }) => ({
      name: info.name,
      public: Boolean(info.public),
      toolCount: info.toolCount,
      unset: settingsNeeded(info, settings).filter(({ name }) => settingIn(c.env, name) === undefined),
    })),
  }),
);

// Any hash is taken: a rollback may bring back a key that this version does not know.
admin.post("/keys/:sha256{[0-9a-f]{64}}/revoke", async (c) => {
  await revoke(keyCallerId(c.req.param("sha256")), c.env);
  return c.json({ revoked: true });
});
