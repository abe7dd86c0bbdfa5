import { objectIn } from "../../../formats/json/objects.ts";
import type { Api, SecurityScheme } from "../../../compiler/openapi/api.ts";
import { textIn } from "../../../compiler/openapi/fields.ts";
import { valueAt } from "../../../compiler/source/source.ts";

/** Which of a document's security schemes to set up. */

export type DescribedScheme = SecurityScheme & { description?: string };

export function usableSchemes({ securitySchemes }: Api, data: unknown): Map<string, DescribedScheme> {
  const written = objectIn(
    valueAt(data, ["components", "securitySchemes"]) ?? valueAt(data, ["securityDefinitions"]),
  );
  return new Map(
    [...securitySchemes]
      .filter(([, { kind }]) => kind !== "unsupported")
      .map(([name, scheme]) => [
        name,
        { ...scheme, description: textIn(valueAt(written, [name, "description"])) },
      ]),
  );
}

const WORD = "(Bearer|Token|JWT|Api-?Key|Key|SSWS|Bot|OAuth)";
const QUOTE = `["'\`*]`;
/** The surest first: an example of the header, a placeholder after the word, then a sentence about it. */
const PREFIXES = [
  String.raw`Authorization${QUOTE}?: ?${QUOTE}?${WORD} +[^\s=]`,
  String.raw`\b${WORD} +(?:[<{[$]|&lt;|your[_-]|x{3})`,
  String.raw`(?:prefix|prepend|preced|start|begin|the word)[^.]{0,40}?${QUOTE}${WORD} ?${QUOTE}`,
  String.raw`${QUOTE}${WORD}(?: [\w.-]{0,64}${QUOTE}|${QUOTE} (?:prefix|followed|\[space))`,
  String.raw`\b(?:prefix(?:ed)?(?: it)?(?: with)?|the word) (Bearer|Token)\b`,
  String.raw`\b(Bearer) (?:scheme|token|prefix|auth)`,
].map((source) => new RegExp(source, "i"));

/** The word that a description puts before the token, with its space. */
export function prefixIn(description = ""): string | undefined {
  if (/\b(?:without|no|not)\b[^.]{0,30}\b(?:prefix|Bearer)/i.test(description)) return "";
  const word = PREFIXES.map((pattern) => pattern.exec(description)?.[1]).find(Boolean);
  return word && `${word} `;
}

/** Where a scheme's credential goes. Two in one place would overwrite each other. */
export const placeOf = (scheme: SecurityScheme): string =>
  scheme.kind === "apiKey" ? `${scheme.in} ${scheme.name.toLowerCase()}` : "header authorization";

export const isBasic = (scheme: SecurityScheme): boolean =>
  scheme.kind === "http" && scheme.scheme === "basic";

/** Whether its credential is one token that the user has at hand. */
export const takesToken = (scheme: SecurityScheme): boolean =>
  !isBasic(scheme) && !(scheme.kind === "oauth" && scheme.tokenUrl);

/** Lower is better: a token can be scoped and revoked, a URL gets logged, and sessions and user tokens expire. */
function costOf(scheme: DescribedScheme): number {
  if (scheme.kind === "apiKey" && /sudo|otp\b|impersonat|[cx]srf/i.test(scheme.name)) return 9;
  if (/\bdeprecated\b/i.test(scheme.description ?? "")) return 7;
  if (scheme.kind === "apiKey") return { header: 0, query: 1, cookie: 6 }[scheme.in];
  if (scheme.kind === "oauth") return scheme.tokenUrl ? 2 : 5;
  return isBasic(scheme) ? 3 : 0;
}

/** A small set of schemes that covers the operations, with one credential for each place. */
export function schemesNeeded({ operations }: Api, usable: Map<string, DescribedScheme>): Set<string> {
  const anyOne = [...usable.keys()].map((name) => ({ [name]: [] }));
  const declaresNoSecurity = operations.every(({ security }) => security === undefined);
  const requirements = operations.map(({ security = declaresNoSecurity ? anyOne : [] }) =>
    security.map(Object.keys).filter((names) => names.every((name) => usable.has(name))),
  );
  const schemesOf = (names: string[]) =>
    names.flatMap((name) => {
      const scheme = usable.get(name);
      return scheme ? { name, scheme, cost: costOf(scheme) } : [];
    });
  const worstOf = (names: string[]) => Math.max(...schemesOf(names).map(({ cost }) => cost));

  const needed = new Map<string, SecurityScheme>();
  // What most operations ask for goes first, so that a lone login route does not decide.
  const groups = [...Map.groupBy(requirements, (each) => JSON.stringify(each)).values()];
  for (const [choices = []] of groups.sort((a, b) => b.length - a.length)) {
    if (choices.some((names) => names.every((name) => needed.has(name)))) continue;
    const [best = []] = choices.toSorted((a, b) => worstOf(a) - worstOf(b));
    for (const { name, scheme } of schemesOf(best).sort((a, b) => a.cost - b.cost)) {
      // Token schemes of different operations can share one secret.
      const clashes = [...needed].some(
        ([other, taken]) =>
          placeOf(taken) === placeOf(scheme) &&
          (best.includes(other) || !takesToken(taken) || !takesToken(scheme)),
      );
      if (!clashes) needed.set(name, scheme);
    }
  }
  return new Set(needed.keys());
}
