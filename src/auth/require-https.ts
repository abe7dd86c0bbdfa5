import type { Context, MiddlewareHandler } from "hono";
import { isLoopback } from "../formats/http/hosts.ts";
import type { Env } from "../runtime/platform/env.ts";
import { HttpError } from "../runtime/core/http-error.ts";
import { resourceAt } from "./oauth/resource.ts";
import { stores } from "../runtime/core/catalog.ts";
import { claimsIdentity } from "./authenticate.ts";

type App = { Bindings: Env };

/** Refuses, and does not redirect: a client that followed would go on sending its key in the clear first. */
export const requireHttps: MiddlewareHandler<App> = (c, next) => {
  if (isPrivateConnection(c) || isAnonymousCall(c)) return next();
  throw new HttpError(
    403,
    "Plain http is refused here. Use https, and replace any key that was sent over http.",
  );
};

function isPrivateConnection({ req, env }: Context<App>): boolean {
  if (req.url.startsWith("https:") || isLoopback(new URL(req.url).hostname)) return true;
  // `postern dev` listens on loopback, so only a tunnel on this machine can have ended TLS and said so.
  return Boolean(env.POSTERN_LOCAL) && req.header("x-forwarded-proto") === "https";
}

/** Every other route takes a key, or shows a form that asks for one. */
function isAnonymousCall({ req }: Context<App>): boolean {
  const resource = resourceAt(req.path);
  return Boolean(resource && stores.get(resource.server)?.info.public) && !claimsIdentity(req.raw);
}
