import { didYouMean } from "../../../formats/text/nearest.ts";
import type { Authorization, Parameter } from "../../../catalog/request.ts";
import type { Api, Operation, SecurityScheme } from "../../openapi/api.ts";
import type { SourceNode } from "../../source/source-node.ts";
import { type Credential, credentialFor } from "./credential.ts";
import type { CredentialSpec } from "../file/format.ts";

/** What a request gains from `api.auth`, `api.headers` and `api.query`. */
export interface FixedValues {
  header: Parameter[];
  query: Parameter[];
  cookie: Parameter[];
  authorization?: Authorization;
}

/** For documents that declare no scheme. */
const FALLBACK_SCHEMES: Record<string, SecurityScheme> = {
  bearer: { kind: "http", scheme: "bearer" },
  basic: { kind: "http", scheme: "basic" },
  clientCredentials: { kind: "oauth" },
  authorizationCode: { kind: "oauth" },
};

/** Gives each operation the credentials that its `security` asks for, on top of `always`. */
export function compileAuth(
  written: Record<string, CredentialSpec>,
  node: SourceNode,
  api: Api,
  always: FixedValues,
): (operation: Operation) => FixedValues {
  const schemes = new Map([...Object.entries(FALLBACK_SCHEMES), ...api.securitySchemes]);
  const credentials = new Map<string, Credential>();
  for (const [name, value] of Object.entries(written)) {
    const scheme = schemes.get(name);
    const names = [...schemes.keys()];
    if (scheme) credentials.set(name, credentialFor(scheme, value, node.at(name)) ?? {});
    else
      node
        .at(name)
        .error(
          `The document has no security scheme "${name}".${didYouMean(name, names) || ` Use one of: ${names.join(", ")}.`}`,
        );
  }

  // A credential that no operation names goes to every operation, except those with `security: []`.
  const asked = new Set(api.operations.flatMap(({ security = [] }) => security.flatMap(Object.keys)));
  const forAll = [...credentials.keys()].filter((name) => !api.securitySchemes.has(name) || asked.size === 0);

  const isSentAnyway = (name: string): boolean => {
    const scheme = api.securitySchemes.get(name);
    const [place, key] =
      scheme?.kind === "apiKey" ? [scheme.in, scheme.name] : ["header" as const, "authorization"];
    return always[place].some((parameter) => parameter.name.toLowerCase() === key.toLowerCase());
  };

  function requirementOf({ security }: Operation): Record<string, string[]> {
    if (security?.length === 0) return {};
    const unmet = (requirement: Record<string, string[]>) =>
      Object.keys(requirement).filter((name) => !credentials.has(name) && !isSentAnyway(name));
    const real = (security ?? []).filter((requirement) => Object.keys(requirement).length > 0);
    const met = real.find((requirement) => unmet(requirement).length === 0);
    if (met) return met;
    if (forAll.length > 0) return Object.fromEntries(forAll.map((name) => [name, []]));
    if (real.length === 0 || real.length !== security?.length) return {};

    const nearest =
      real.find((requirement) => Object.keys(requirement).some((name) => credentials.has(name))) ??
      real[0] ??
      {};
    for (const name of unmet(nearest)) {
      node.warn(
        `The security scheme "${name}" is not configured, so operations that need it go without. Set it under api.auth in a spec file.`,
      );
    }
    return nearest;
  }

  return (operation) => {
    const fixed = { ...always };
    for (const [name, scopes] of Object.entries(requirementOf(operation))) {
      const { authorization, ...parameters } = credentials.get(name) ?? {};
      for (const place of ["header", "query", "cookie"] as const)
        fixed[place] = [...fixed[place], ...(parameters[place] ?? [])];
      const takesScopes =
        authorization?.kind === "clientCredentials" && node.at(name, "scopes").value === undefined;
      if (authorization) fixed.authorization = takesScopes ? { ...authorization, scopes } : authorization;
    }
    return fixed;
  };
}
