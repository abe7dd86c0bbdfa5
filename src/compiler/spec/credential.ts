import type { Template } from "../../catalog/value.ts";
import type { SecurityScheme } from "../openapi/api.ts";
import type { Site } from "../site.ts";
import type { Fixed } from "./auth.ts";
import type { CredentialSpec } from "./format.ts";
import { forbid, parseTemplate } from "./template.ts";
import { addressAt, isPlainAddress } from "./url.ts";

export type Credential = Partial<Fixed>;

type ClientSpec = Extract<CredentialSpec, { clientId: string }>;

const STYLES = { header: "simple", query: "form", cookie: "cookie" } as const;

/** One entry of `api.auth`, which stands at `site`. */
export function credentialFor(
  scheme: SecurityScheme,
  written: CredentialSpec,
  site: Site,
): Credential | undefined {
  const refuse = (why: string) => site.error(`"${String(site.path.at(-1))}" ${why}.`);
  if (scheme.kind === "unsupported") return refuse(`is a ${scheme.type} scheme, which Postern cannot use`);

  const isBasic = scheme.kind === "http" && scheme.scheme === "basic";
  if (typeof written === "string")
    return isBasic ? refuse("is HTTP Basic, so it takes a username and a password") : token(scheme, site);
  if ("username" in written)
    return isBasic ? basic(site) : refuse("is not HTTP Basic, so it takes no username and password");
  if (scheme.kind === "apiKey" || isBasic)
    return refuse("does not take an OAuth token, so it takes no clientId");

  if (written.tokenUrl) return client(written, addressAt(site.at("tokenUrl")), site);
  if (scheme.kind === "oauth" && scheme.tokenUrl && isPlainAddress(scheme.tokenUrl))
    return client(written, [scheme.tokenUrl], site);
  return refuse("needs a tokenUrl: the document gives no absolute one");
}

function token(scheme: SecurityScheme, site: Site): Credential {
  const written = confidential(templateAt(site), site);
  if (scheme.kind === "apiKey") return sentAs(scheme.in, scheme.name, written);
  const prefix = scheme.kind === "http" && scheme.scheme !== "bearer" ? `${scheme.scheme} ` : "Bearer ";
  const [first] = written;
  const hasPrefix = typeof first === "string" && first.toLowerCase().startsWith(prefix.toLowerCase());
  return sentAs("header", "Authorization", hasPrefix ? written : [prefix, ...written]);
}

const sentAs = (place: keyof typeof STYLES, name: string, parts: Template): Credential => ({
  [place]: [{ name, style: STYLES[place], explode: false, credential: true, value: { kind: "text", parts } }],
});

function basic(site: Site): Credential {
  const [username, password] = [templateAt(site.at("username")), templateAt(site.at("password"))];
  confidential([...username, ...password], site);
  return { authorization: { kind: "basic", username, password } };
}

function client({ scopes = [], audience }: ClientSpec, tokenUrl: Template, site: Site): Credential {
  const clientId = templateAt(site.at("clientId"));
  const clientSecret = confidential(templateAt(site.at("clientSecret")), site.at("clientSecret"));
  return { authorization: { kind: "clientCredentials", clientId, clientSecret, tokenUrl, scopes, audience } };
}

function templateAt(site: Site): Template {
  const parts = parseTemplate(site.text, site);
  forbid(parts, ["input"], "in a credential");
  return parts;
}

function confidential(parts: Template, site: Site): Template {
  const isKept = parts.some(
    (part) => typeof part !== "string" && (part.kind === "secret" || part.kind === "requestHeader"),
  );
  if (isKept) return parts;
  site.error(
    `A credential must come from a secret, so that it stays out of the build and out of results. Write "{{secrets.NAME}}".`,
  );
  return parts;
}
