import { decodeJwt, errors, type JWTPayload, jwtVerify } from "jose";
import type { Issuer } from "../../catalog/settings.ts";
import { own } from "../../formats/json/objects.ts";
import type { Caller } from "../../runtime/core/caller.ts";
import type { WorkerContext } from "../../runtime/core/context.ts";
import { type OnEvent, problemEvent } from "../../runtime/core/events.ts";
import { HttpError } from "../../runtime/core/http-error.ts";
import { escapeSubject, isExact, MAX_SUBJECT_LENGTH, rulesWithClaims, unfitClaim } from "./claims.ts";
import { holdsNowAndHere } from "./in-force.ts";
import { keySetAt, KeySetUnavailable } from "./jwks.ts";

/** Asymmetric only: with HMAC, whoever can read the key set could sign. */
const ALGORITHMS = "RS256 RS384 RS512 PS256 PS384 PS512 ES256 ES384 ES512 EdDSA Ed25519".split(" ");
const CLOCK_TOLERANCE_SECONDS = 5;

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

function callerWithClaims(claims: JWTPayload, issuer: Issuer): Caller | string {
  const valueOf = (name: string): unknown => {
    const isUnverified = name === "email" && String(claims.email_verified) === "false";
    return isUnverified ? undefined : own(claims, name);
  };
  const claim = unfitClaim(issuer, valueOf);
  if (claim !== undefined) return unfit(claim);

  const subject = valueOf(issuer.subject);
  if (!isExact(subject) || String(subject).length > MAX_SUBJECT_LENGTH) return unfit(issuer.subject);
  const name = `${issuer.name}:${escapeSubject(String(subject))}`;
  // An open event stream is checked against this, and so ends with the JWT.
  const expires = Math.min(
    issuer.rules.expires ?? Infinity,
    ((claims.exp ?? 0) + CLOCK_TOLERANCE_SECONDS) * 1000,
  );
  return { id: `jwt:${name}`, name, rules: { ...rulesWithClaims(issuer, valueOf), expires }, role: "guest" };
}
