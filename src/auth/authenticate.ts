import { bearerTokenIn } from "../formats/http/bearer.ts";
import { isOurCredential, jwtHeadersOf } from "../policy/credentials.ts";
import type { Caller } from "../runtime/core/caller.ts";
import type { WorkerContext } from "../runtime/core/context.ts";
import { callerWithCertificate } from "./callers/certificate.ts";
import { ifInForce } from "./callers/in-force.ts";
import { holderOf } from "./callers/keys.ts";
import { callerWithConsoleTicket, CONSOLE_TICKET_PREFIX } from "./tickets.ts";

const JWT_FORM = /^eyJ[\w-]+\.[\w-]+\.[\w-]*$/;

/** What the client itself presents, as against what a proxy or TLS adds. */
export const credentialOf = ({ headers }: Request): string | undefined =>
  headers.get("x-api-key") || bearerTokenIn(headers);

/** Whether the request says who it is from, rightly or not. */
export const claimsIdentity = (context: WorkerContext): boolean =>
  credentialOf(context.request) !== undefined ||
  jwtHeadersOf(context.catalog.settings).some((header) => context.request.headers.get(header)) ||
  callerWithCertificate(context) !== undefined;

/**
 * The caller by key, console ticket, JWT or certificate. OAuth tokens open one server each, so only `admit` takes them.
 * A key or JWT that has ended never gives way to another identity, which may be another tenant's.
 */
export async function authenticate(context: WorkerContext): Promise<Caller | undefined> {
  const { request, catalog } = context;
  const credential = credentialOf(request);
  if (credential !== undefined) {
    if (credential.startsWith(CONSOLE_TICKET_PREFIX)) return callerWithConsoleTicket(context, credential);
    const holder = await holderOf(context, credential);
    if (holder || isOurCredential(credential)) return ifInForce(context, holder);
    const takesBearerJwts = catalog.settings.issuers.some(({ header }) => !header);
    if (takesBearerJwts && JWT_FORM.test(credential)) return callerWithJwt(context, credential);
    // Anything else may have been meant for a proxy in front of us.
  }
  for (const header of jwtHeadersOf(catalog.settings)) {
    const jwt = request.headers.get(header);
    if (jwt) return callerWithJwt(context, jwt, header);
  }
  return ifInForce(context, callerWithCertificate(context));
}

async function callerWithJwt(
  context: WorkerContext,
  jwt: string,
  header?: string,
): Promise<Caller | undefined> {
  const { subjectOf } = await import("./callers/jwt.ts");
  return subjectOf(context, jwt, header);
}
