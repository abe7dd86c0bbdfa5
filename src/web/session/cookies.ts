import { parse, serialize } from "hono/utils/cookie";
import { issueTicket, readTicket } from "../../auth/tickets.ts";
import type { WorkerContext } from "../../runtime/core/context.ts";
import { HttpError } from "../../runtime/core/http-error.ts";

/** Browsers drop a larger cookie without a word. */
const MAX_COOKIE_LENGTH = 4000;

const isHttps = ({ request }: WorkerContext) => request.url.startsWith("https:");

/** No other subdomain can set a `__Host-` cookie. Its path must be `/`, so the base path goes into its name. */
const nameOf = (context: WorkerContext, purpose: string): string =>
  `${isHttps(context) ? "__Host-" : ""}postern${context.basePath.replaceAll("/", ".")}-${purpose}`;

const setCookie = (context: WorkerContext, purpose: string, text: string, maxAge: number): string =>
  serialize(nameOf(context, purpose), text, {
    path: "/",
    httpOnly: true,
    secure: isHttps(context),
    // A provider sends the browser back from its own site, and `Strict` would hold the cookie back.
    sameSite: "Lax",
    maxAge,
  });

/** The `Set-Cookie` value that has this browser keep `value`, encrypted. */
export async function cookieWith(context: WorkerContext, purpose: string, value: unknown, seconds: number) {
  const ticket = await issueTicket(context, purpose, value, seconds);
  if (ticket.length > MAX_COOKIE_LENGTH)
    throw new HttpError(400, "The app's request is too long to remember.");
  return setCookie(context, purpose, ticket, seconds);
}

export const expiredCookie = (context: WorkerContext, purpose: string): string =>
  setCookie(context, purpose, "", 0);

export async function readCookie<T>(context: WorkerContext, purpose: string): Promise<T | undefined> {
  const name = nameOf(context, purpose);
  const ticket = parse(context.request.headers.get("cookie") ?? "", name)[name];
  return ticket ? readTicket<T>(context, purpose, ticket) : undefined;
}

export function withCookies(response: Response, ...cookies: string[]): Response {
  for (const cookie of cookies) response.headers.append("Set-Cookie", cookie);
  return response;
}
