import { Hono } from "hono";
import { settingsNeeded } from "../../catalog/needed.ts";
import { OWNER_KEY_SECRET } from "../../catalog/settings.ts";
import { type Env, settingIn } from "../env.ts";
import { checkOrigin } from "../http/guards.ts";
import { Refusal } from "../http/refusal.ts";
import { settings, stores } from "../store.ts";
import { authenticate } from "./authenticate.ts";
import { unauthorised } from "./enter.ts";
import { callerWithKeyHash, keyCallerId } from "./keys.ts";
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
  const hash = c.req.param("sha256");
  if ((await callerWithKeyHash(hash, c.env))?.standing === "owner")
    throw new Refusal(400, `The owner key cannot be revoked. Give ${OWNER_KEY_SECRET} a new value instead.`);
  await revoke(keyCallerId(hash), c.env);
  return c.json({ revoked: true });
});
