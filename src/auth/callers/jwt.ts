import { decodeJwt, errors, type JWTPayload, jwtVerify } from "jose";
import type { Issuer } from "../../catalog/settings.ts";
import { own } from "../../formats/json/objects.ts";
import { nameGlob } from "../../formats/text/glob.ts";
import type { Caller } from "../../runtime/core/caller.ts";
import type { WorkerContext } from "../../runtime/core/context.ts";
import { type OnEvent, problemEvent } from "../../runtime/core/events.ts";
import { HttpError } from "../../runtime/core/http-error.ts";
import { holdsNowAndHere } from "./in-force.ts";
import { keySetAt, KeySetUnavailable } from "./jwks.ts";

/** Asymmetric only: with HMAC, whoever can read the key set could sign. */
const ALGORITHMS = "RS256 RS384 RS512 PS256 PS384 PS512 ES256 ES384 ES512 EdDSA Ed25519".split(" ");
const CLOCK_TOLERANCE_SECONDS = 5;
const MAX_SUBJECT_LENGTH = 255;

/** The caller by the first of the issuers that accepts this JWT from this header. */
export async function subjectOf(
  { catalog, env, onEvent }: WorkerContext,
  jwt: string,
  header?: string,
): Promise<Caller | undefined> {
  const claimed = claimedIssuerOf(jwt);
  const reasons: string[] = [];
  for (const issuer of catalog.settings.issuers) {
    if (issuer.issuer !== claimed || issuer.header !== header || !holdsNowAndHere(issuer.rules, env))
      continue;
    const outcome = await callerOrReason(jwt, issuer, onEvent);
    if (typeof outcome !== "string") return outcome;
    reasons.push(`${issuer.name}: ${outcome}`);
  }
  onEvent(
    problemEvent(`A JWT was refused. ${reasons.join("; ") || `No entry under "issuers" is for its "iss".`}`),
  );
  return undefined;
}

function claimedIssuerOf(jwt: string): string | undefined {
  try {
    return decodeJwt(jwt).iss;
  } catch {
    return undefined;
  }
}

/** A reason quotes nothing of the JWT, since it is logged. */
async function callerOrReason(jwt: string, issuer: Issuer, onEvent: OnEvent): Promise<Caller | string> {
  try {
    const { payload } = await jwtVerify(jwt, keySetAt(issuer.jwks), {
      issuer: issuer.issuer,
      audience: issuer.audience,
      algorithms: ALGORITHMS,
      requiredClaims: ["exp"],
      clockTolerance: CLOCK_TOLERANCE_SECONDS,
    });
    return callerWithClaims(payload, issuer);
  } catch (error) {
    if (error instanceof KeySetUnavailable) {
      if (error.message) onEvent(problemEvent(error.message));
      throw new HttpError(503, "The token's issuer could not be reached. Try again shortly.");
    }
    if (error instanceof errors.JWTClaimValidationFailed) return unfit(error.claim);
    return error instanceof errors.JOSEError ? error.code : "its key cannot be used";
  }
}

const unfit = (claim: string) => `its "${claim}" is missing or does not fit`;

/** A larger number was rounded when it was parsed, and may now be another's id. */
const isExact = (value: unknown): value is string | number | boolean =>
  (typeof value === "string" && value !== "") || typeof value === "boolean" || Number.isSafeInteger(value);

function callerWithClaims(claims: JWTPayload, issuer: Issuer): Caller | string {
  const valueOf = (name: string): unknown => {
    const isUnverified = name === "email" && String(claims.email_verified) === "false";
    return isUnverified ? undefined : own(claims, name);
  };
  for (const [name, globs] of Object.entries(issuer.claims)) {
    const values = [valueOf(name)].flat().filter(isExact).map(String);
    // RFC 9068, 2.2.3: scopes come as one text, with spaces between.
    const items = name === "scope" || name === "scp" ? values.flatMap((text) => text.split(" ")) : values;
    if (!globs.map(nameGlob).some((pattern) => items.some((item) => pattern.test(item)))) return unfit(name);
  }

  const subject = valueOf(issuer.subject);
  if (!isExact(subject) || String(subject).length > MAX_SUBJECT_LENGTH) return unfit(issuer.subject);
  const vars = { ...issuer.rules.vars };
  for (const [variable, claim] of Object.entries(issuer.varsFromClaims)) {
    const value = valueOf(claim);
    if (isExact(value)) vars[variable] = value;
  }
  const name = `${issuer.name}:${escapeSubject(String(subject))}`;
  // An open event stream is checked against this, and so ends with the JWT.
  const expires = Math.min(
    issuer.rules.expires ?? Infinity,
    ((claims.exp ?? 0) + CLOCK_TOLERANCE_SECONDS) * 1000,
  );
  return { id: `jwt:${name}`, name, rules: { ...issuer.rules, vars, expires }, role: "guest" };
}

/** Leaves a key name's characters, and one spelling for each subject. No upstream decodes `~` as it might `%`. */
const escapeSubject = (subject: string): string =>
  subject.replace(/[^\w.@-]/g, (unit) => `~${unit.charCodeAt(0).toString(16).padStart(4, "0")}`);
