import { Hono } from "hono";
import { requiredEnv } from "../../policy/required-env.ts";
import { OWNER_KEY_SECRET } from "../../catalog/settings.ts";
import { type Env, envValue } from "../../runtime/platform/env.ts";
import { checkOrigin } from "../../auth/guards.ts";
import { HttpError } from "../../runtime/core/http-error.ts";
import { settings, stores } from "../../runtime/core/catalog.ts";
import { authenticate } from "../../auth/authenticate.ts";
import { unauthorised } from "../../auth/admit.ts";
import { callerWithKeyHash, keyCallerId } from "../../auth/callers/keys.ts";
import { revoke } from "../../runtime/limits/revocation.ts";

/** What the CLI asks of a deployment, with the owner key. */
export const admin = new Hono<{ Bindings: Env }>();

admin.use(checkOrigin, async (c, next) => {
  const caller = await authenticate(c.req.raw, c.env);
  if (!caller) throw unauthorised(c.env);
  if (caller.standing !== "owner") throw new HttpError(403, "Only the owner key may do this.");
  await next();
});

admin.get("/status", (c) =>
  c.json({
    servers: [...stores.values()].map(({ info }) => ({
      name: info.name,
      public: Boolean(info.public),
      toolCount: info.toolCount,
      unset: requiredEnv(info, settings).filter(({ name }) => envValue(c.env, name) === undefined),
    })),
  }),
);

// Any hash is taken: a rollback may bring back a key that this version does not know.
admin.post("/keys/:sha256{[0-9a-f]{64}}/revoke", async (c) => {
  const hash = c.req.param("sha256");
  if ((await callerWithKeyHash(hash, c.env))?.standing === "owner")
    throw new HttpError(
      400,
      `The owner key cannot be revoked. Give ${OWNER_KEY_SECRET} a new value instead.`,
    );
  await revoke(keyCallerId(hash), c.env);
  return c.json({ revoked: true });
});
