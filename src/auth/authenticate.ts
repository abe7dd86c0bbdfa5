import { KEY_PREFIX } from "../catalog/settings.ts";
import type { Env } from "../runtime/platform/env.ts";
import { TOKEN_PREFIX } from "./oauth/resource.ts";
import { settings } from "../runtime/core/catalog.ts";
import type { Caller } from "../runtime/core/caller.ts";
import { callerWithCertificate } from "./callers/certificate.ts";
import { ifInForce } from "./callers/in-force.ts";
import { holderOf } from "./callers/keys.ts";

const JWT_FORM = /^eyJ[\w-]+\.[\w-]+\.[\w-]*$/;
const jwtHeaders = [...new Set(settings.issuers.flatMap(({ header }) => header ?? []))];
const credentialHeaders = ["x-api-key", "cf-access-client-secret", ...jwtHeaders];
const takesBearerJwts = settings.issuers.some(({ header }) => !header);

const bearerIn = (headers: Headers) => /^Bearer +(.+)$/i.exec(headers.get("authorization") ?? "")?.[1];
const looksLikeOurs = (text: string) => text.includes(KEY_PREFIX) || text.includes(TOKEN_PREFIX);

/** What the client itself presents, as against what a proxy or TLS adds. */
export const credentialOf = ({ headers }: Request): string | undefined =>
  headers.get("x-api-key") || bearerIn(headers);

/** Whether the request says who it is from, rightly or not. */
export const claimsIdentity = (request: Request): boolean =>
  credentialOf(request) !== undefined ||
  jwtHeaders.some((header) => request.headers.get(header)) ||
  callerWithCertificate(request) !== undefined;

/** The caller whose key this is, if it is good now and here. */
export async function callerWithKey(key: string, env: Env): Promise<Caller | undefined> {
  return ifInForce(await holderOf(key, env), env);
}

/**
 * The caller by key, JWT or certificate. OAuth tokens open one server each, so only `enter` takes them.
 * A key or JWT that has ended never gives way to another identity, which may be another tenant's.
 */
export async function authenticate(request: Request, env: Env): Promise<Caller | undefined> {
  const credential = credentialOf(request);
  if (credential !== undefined) {
    const holder = await holderOf(credential, env);
    if (holder || looksLikeOurs(credential)) return ifInForce(holder, env);
    if (takesBearerJwts && JWT_FORM.test(credential)) return callerWithJwt(credential, undefined, env);
    // Anything else may have been meant for a proxy in front of us.
  }
  for (const header of jwtHeaders) {
    const jwt = request.headers.get(header);
    if (jwt) return callerWithJwt(jwt, header, env);
  }
  return ifInForce(callerWithCertificate(request), env);
}

async function callerWithJwt(jwt: string, header: string | undefined, env: Env): Promise<Caller | undefined> {
  const { subjectOf } = await import("./callers/jwt.ts");
  return subjectOf(jwt, header, env);
}

/** Whether `text` holds anything that could sign this caller in, which must never go upstream. */
export function carriesCredential({ headers }: Request, text: string): boolean {
  const presented = [bearerIn(headers), ...credentialHeaders.map((name) => headers.get(name))];
  return looksLikeOurs(text) || presented.some((credential) => credential && text.includes(credential));
}
