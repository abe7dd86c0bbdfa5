import { Hono, type MiddlewareHandler } from "hono";
import { cors } from "hono/cors";
import { type RouterEnv, urlOf } from "../../runtime/core/context.ts";
import { HttpError } from "../../runtime/core/http-error.ts";
import { ENDPOINTS, offersOAuth, RESOURCE_METADATA_PATH, resourceAtUrl } from "./resource.ts";

export const oauth = new Hono<RouterEnv>();

export const whereOffered: MiddlewareHandler<RouterEnv> = ({ env: { context } }, next) => {
  if (offersOAuth(context)) return next();
  throw new HttpError(
    404,
    context.catalog.settings.oauth === "off" ? "OAuth is off here. Send a key." : "OAuth needs https.",
  );
};

/** These answer everyone alike and read no cookie, so any page may call them. */
const fromAnyPage = cors({ allowMethods: ["GET", "POST"], exposeHeaders: ["Retry-After"], maxAge: 86_400 });

for (const path of [`${RESOURCE_METADATA_PATH}/*`, ENDPOINTS.metadata, ENDPOINTS.token, ENDPOINTS.register])
  oauth.use(path, fromAnyPage, whereOffered);

oauth.get(`${RESOURCE_METADATA_PATH}/*`, (c) => {
  const { origin, pathname } = new URL(c.req.url);
  const resource = origin + pathname.slice(RESOURCE_METADATA_PATH.length);
  if (!resourceAtUrl(c.env.context, URL.parse(resource))) return c.notFound();
  return c.json({
    // RFC 9728, 3.3: clients compare this with the URL that they were given, slash and all.
    resource,
    authorization_servers: [urlOf(c.env.context, "")],
    bearer_methods_supported: ["header"],
  });
});

// Loaded on first use, so that callers with a plain key never pay for the provider.
const endpoints = () => import("./endpoints.ts");
oauth.get(ENDPOINTS.metadata, async (c) => (await endpoints()).metadata(c));
oauth.post(ENDPOINTS.register, async (c) => (await endpoints()).register(c));
oauth.post(ENDPOINTS.token, async (c) => (await endpoints()).token(c));
