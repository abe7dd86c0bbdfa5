import type { MiddlewareHandler } from "hono";
import { cors } from "hono/cors";
import { isLoopback } from "../formats/http/hosts.ts";
import type { RouterEnv } from "../runtime/core/context.ts";
import { problemEvent } from "../runtime/core/events.ts";
import { HttpError } from "../runtime/core/http-error.ts";

type Guard = MiddlewareHandler<RouterEnv>;

/** Stops DNS rebinding. Cloudflare sends a deployed Worker only its own hostnames, so there it is optional. */
export const checkHost: Guard = (c, next) => {
  const {
    env,
    catalog: { settings },
  } = c.env.context;
  const isLocal = Boolean(env.POSTERN_LOCAL);
  if (!isLocal && !settings.hostnames) return next();
  const { hostname } = new URL(c.req.url);
  if (settings.hostnames?.includes(hostname) || (isLocal && isLoopback(hostname))) return next();
  throw new HttpError(
    403,
    `This host name is not allowed. The operator can add it to "hostnames" in postern.yaml.`,
  );
};

/** These call from the cloud and name their site. They cannot reach `postern dev`, so it keeps them out. */
const HOSTED_CLIENTS = [
  "https://claude.ai",
  "https://claude.com",
  "https://chatgpt.com",
  "https://chat.openai.com",
];
const MAX_LOGGED_ORIGIN_LENGTH = 300;

const allowCrossOrigin = cors({
  origin: (origin) => origin,
  allowMethods: ["GET", "POST"],
  exposeHeaders: ["WWW-Authenticate"],
  maxAge: 86_400,
});

/** A browser page may call only from this Worker's own origin or an allowed one. */
export const checkOrigin: Guard = (c, next) => {
  const origin = c.req.header("origin");
  if (origin === undefined || origin === new URL(c.req.url).origin) return next();
  const { env, catalog, onEvent } = c.env.context;
  const isHostedClient = !env.POSTERN_LOCAL && HOSTED_CLIENTS.includes(origin);
  if (isHostedClient || catalog.settings.allowedOrigins.includes(origin)) return allowCrossOrigin(c, next);
  onEvent(
    problemEvent(
      `The origin ${origin.slice(0, MAX_LOGGED_ORIGIN_LENGTH)} was refused. To allow it, add it to "allowedOrigins" in postern.yaml.`,
    ),
  );
  throw new HttpError(
    403,
    `This origin is not allowed. The operator can add it to "allowedOrigins" in postern.yaml.`,
  );
};
