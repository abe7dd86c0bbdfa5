import { didYouMean } from "../../catalog/nearest.ts";
import type { Authorization, Parameter } from "../../catalog/request.ts";
import type { Template } from "../../catalog/value.ts";
import type { Api, Operation, SecurityScheme } from "../openapi/api.ts";
import type { Site } from "../site.ts";
import type { CredentialSpec } from "./format.ts";
import { forbid, parseTemplate } from "./template.ts";
import { addressAt, isPlainAddress } from "./url.ts";

/** What a request gains from `api.auth`, `api.headers` and `api.query`. */
export interface Fixed {
  header: Parameter[];
  query: Parameter[];
  cookie: Parameter[];
  authorization?: Authorization;
}

type Credential = Partial<Fixed>;

/** For documents that declare no scheme. */
const STAND_INS: Record<string, SecurityScheme> = {
  bearer: { kind: "http", scheme: "bearer" },
  basic: { kind: "http", scheme: "basic" },
  clientCredentials: { kind: "oauth" },
};

const STYLES = { header: "simple", query: "form", cookie: "cookie" } as const;

/** Gives each operation the credentials that its `security` asks for, on top of `always`. */
export function compileAuth(
  written: Record<string, CredentialSpec>,
  site: Site,
  api: Api,
  always: Fixed,
): (operation: Operation) => Fixed {
  const schemes = new Map([...Object.entries(STAND_INS), ...api.securitySchemes]);
  const credentials = new Map<string, Credential>();
  for (const [name, value] of Object.entries(written)) {
    const scheme = schemes.get(name);
    const names = [...schemes.keys()];
    if (scheme) credentials.set(name, credentialFor(scheme, value, site.at(name)) ?? {});
    else
      site
        .at(name)
        .error(
          `The document has no security scheme "${name}".${didYouMean(name, names) || ` Use one of: ${names.join(", ")}.`}`,
        );
  }

  // A credential that no operation asks for by name is meant for all that do not waive security.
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
      site.warn(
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
        authorization?.kind === "clientCredentials" && site.at(name, "scopes").value === undefined;
      if (authorization) fixed.authorization = takesScopes ? { ...authorization, scopes } : authorization;
    }
    return fixed;
  };
}

function credentialFor(scheme: SecurityScheme, written: CredentialSpec, site: Site): Credential | undefined {
  const name = String(site.path.at(-1));
  const isBasic = scheme.kind === "http" && scheme.scheme === "basic";
  const template = (at: Site) => {
    const parts = parseTemplate(at.text, at);
    forbid(parts, ["input"], "in a credential");
    return parts;
  };
  const confidential = (parts: Template, at: Site) => {
    const isKept = parts.some(
      (part) => typeof part !== "string" && (part.kind === "secret" || part.kind === "requestHeader"),
    );
    if (!isKept)
      at.error(
        `A credential must come from a secret, so that it stays out of the build and out of results. Write "{{secrets.NAME}}".`,
      );
    return parts;
  };

  if (scheme.kind === "unsupported")
    return site.error(`"${name}" is a ${scheme.type} scheme, which Postern cannot use.`);
  if (typeof written === "string") {
    if (isBasic) return site.error(`"${name}" is HTTP Basic, so it takes a username and a password.`);
    const token = confidential(template(site), site);
    const prefix = scheme.kind === "http" && scheme.scheme !== "bearer" ? `${scheme.scheme} ` : "Bearer ";
    const hasPrefix = typeof token[0] === "string" && token[0].toLowerCase().startsWith(prefix.toLowerCase());
    const [place, key, parts] =
      scheme.kind === "apiKey"
        ? [scheme.in, scheme.name, token]
        : ["header" as const, "Authorization", hasPrefix ? token : [prefix, ...token]];
    return { [place]: [{ name: key, style: STYLES[place], explode: false, value: { kind: "text", parts } }] };
  }
  if ("username" in written) {
    if (!isBasic) return site.error(`"${name}" is not HTTP Basic, so it takes no username and password.`);
    const [username, password] = [template(site.at("username")), template(site.at("password"))];
    confidential([...username, ...password], site);
    return { authorization: { kind: "basic", username, password } };
  }

  if (scheme.kind === "apiKey" || isBasic)
    return site.error(`"${name}" does not take an OAuth token, so it takes no clientId.`);
  const documented =
    scheme.kind === "oauth" && scheme.tokenUrl && isPlainAddress(scheme.tokenUrl)
      ? [scheme.tokenUrl]
      : undefined;
  const tokenUrl = written.tokenUrl ? addressAt(site.at("tokenUrl")) : documented;
  if (!tokenUrl) return site.error(`"${name}" needs a tokenUrl: the document gives no absolute one.`);
  const clientSecret = confidential(template(site.at("clientSecret")), site.at("clientSecret"));
  const { scopes = [], audience } = written;
  return {
    authorization: {
      kind: "clientCredentials",
      clientId: template(site.at("clientId")),
      clientSecret,
      tokenUrl,
      scopes,
      audience,
    },
  };
}
