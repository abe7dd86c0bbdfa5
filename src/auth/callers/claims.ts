import type { ClaimRules, Rules } from "../../catalog/settings.ts";
import { matchesAny } from "../../policy/rules.ts";

type ClaimReader = (name: string) => unknown;

export const MAX_SUBJECT_LENGTH = 255;

/** A larger number was rounded when it was parsed, and may now be another's id. */
export const isExact = (value: unknown): value is string | number | boolean =>
  (typeof value === "string" && value !== "") || typeof value === "boolean" || Number.isSafeInteger(value);

/** The first claim that is missing, or has none of the values asked of it. */
export function unfitClaim({ claims }: ClaimRules, valueOf: ClaimReader): string | undefined {
  return Object.entries(claims).find(([name, globs]) => {
    const values = [valueOf(name)].flat().filter(isExact).map(String);
    // RFC 9068, 2.2.3: scopes come as one text, with spaces between.
    const items = name === "scope" || name === "scp" ? values.flatMap((text) => text.split(" ")) : values;
    return !items.some((item) => matchesAny(globs, item));
  })?.[0];
}

/** The rules, with the variables that come from claims. */
export function rulesWithClaims({ rules, varsFromClaims }: ClaimRules, valueOf: ClaimReader): Rules {
  const vars = { ...rules.vars };
  for (const [variable, claim] of Object.entries(varsFromClaims)) {
    const value = valueOf(claim);
    if (isExact(value)) vars[variable] = value;
  }
  return { ...rules, vars };
}

/** Leaves a key name's characters, and one spelling for each subject. No upstream decodes `~` as it might `%`. */
export const escapeSubject = (subject: string): string =>
  subject.replace(/[^\w.@-]/g, (unit) => `~${unit.charCodeAt(0).toString(16).padStart(4, "0")}`);
