import type { Context, MiddlewareHandler } from "hono";
import { isLoopback } from "../formats/http/hosts.ts";
import type { RouterEnv } from "../runtime/core/context.ts";
import { HttpError } from "../runtime/core/http-error.ts";
import { claimsIdentity } from "./authenticate.ts";
import { resourceAt } from "./oauth/resource.ts";

/** Refuses, and does not redirect: a client that followed would go on sending its key in the clear first. */
export const requireHttps: MiddlewareHandler<RouterEnv> = (c, next) => {
  if (isPrivateConnection(c) || isAnonymousCall(c)) return next();
  throw new HttpError(
    403,
    "Plain http is refused here. Use https, and replace any key that was sent over http.",
  );
};

function isPrivateConnection({ req, env }: Context<RouterEnv>): boolean {
  if (req.url.startsWith("https:") || isLoopback(new URL(req.url).hostname)) return true;
  // `postern dev` listens on loopback, so only a tunnel on this machine can have ended TLS and said so.
  return Boolean(env.context.env.POSTERN_LOCAL) && req.header("x-forwarded-proto") === "https";
}

/** Every other route takes a key, or shows a form that asks for one. */
function isAnonymousCall({ req, env: { context } }: Context<RouterEnv>): boolean {
  const resource = resourceAt(req.path);
  return (
    Boolean(resource && context.catalog.servers.get(resource.server)?.info.public) && !claimsIdentity(context)
  );
}
