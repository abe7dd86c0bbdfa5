import type { Template } from "../../../catalog/value.ts";
import type { SecurityScheme } from "../../openapi/api.ts";
import type { SourceNode } from "../../source/source-node.ts";
import type { FixedValues } from "./auth.ts";
import type { CredentialSpec } from "../file/format.ts";
import { forbid, parseTemplate } from "../templates/template.ts";
import { addressAt, isPlainAddress } from "../templates/url.ts";

export type Credential = Partial<FixedValues>;

type ClientSpec = Extract<CredentialSpec, { clientId: string; clientSecret: string }>;

const STYLES = { header: "simple", query: "form", cookie: "cookie" } as const;

/** Compiles one entry of `api.auth`. */
export function credentialFor(
  scheme: SecurityScheme,
  written: CredentialSpec,
  node: SourceNode,
): Credential | undefined {
  const refuse = (why: string) => node.error(`"${String(node.path.at(-1))}" ${why}.`);
  if (scheme.kind === "unsupported") return refuse(`is a ${scheme.type} scheme, which Postern cannot use`);

  const isBasic = scheme.kind === "http" && scheme.scheme === "basic";
  if (typeof written === "string")
    return isBasic ? refuse("is HTTP Basic, so it takes a username and a password") : token(scheme, node);
  if ("username" in written)
    return isBasic ? basic(node) : refuse("is not HTTP Basic, so it takes no username and password");
  if ("token" in written)
    return isBasic ? refuse("is HTTP Basic, so it takes no token") : token(scheme, node.at("token"));
  if (scheme.kind === "apiKey" || isBasic)
    return refuse("does not take an OAuth token, so it takes no clientId");

  if (written.tokenUrl) return client(written, addressAt(node.at("tokenUrl")), node);
  if (scheme.kind === "oauth" && scheme.tokenUrl && isPlainAddress(scheme.tokenUrl))
    return client(written, [scheme.tokenUrl], node);
  return refuse("needs a tokenUrl: the document gives no absolute one");
}

function token(scheme: SecurityScheme, node: SourceNode): Credential {
  const written = confidential(templateAt(node), node);
  if (scheme.kind === "apiKey") return sentAs(scheme.in, scheme.name, written);
  const prefix = scheme.kind === "http" && scheme.scheme !== "bearer" ? `${scheme.scheme} ` : "Bearer ";
  const [first] = written;
  const hasPrefix = typeof first === "string" && first.toLowerCase().startsWith(prefix.toLowerCase());
  return sentAs("header", "Authorization", hasPrefix ? written : [prefix, ...written]);
}

const sentAs = (place: keyof typeof STYLES, name: string, parts: Template): Credential => ({
  [place]: [{ name, style: STYLES[place], explode: false, credential: true, value: { kind: "text", parts } }],
});

function basic(node: SourceNode): Credential {
  const [username, password] = [templateAt(node.at("username")), templateAt(node.at("password"))];
  confidential([...username, ...password], node);
  return { authorization: { kind: "basic", username, password } };
}

function client({ scopes = [], audience }: ClientSpec, tokenUrl: Template, node: SourceNode): Credential {
  const clientId = templateAt(node.at("clientId"));
  const clientSecret = confidential(templateAt(node.at("clientSecret")), node.at("clientSecret"));
  return { authorization: { kind: "clientCredentials", clientId, clientSecret, tokenUrl, scopes, audience } };
}

function templateAt(node: SourceNode): Template {
  const parts = parseTemplate(node.text, node);
  forbid(parts, ["input"], "in a credential");
  return parts;
}

function confidential(parts: Template, node: SourceNode): Template {
  const isKept = parts.some(
    (part) => typeof part !== "string" && (part.kind === "secret" || part.kind === "requestHeader"),
  );
  if (isKept) return parts;
  node.error(
    `A credential must come from a secret, so that it stays out of the build and out of results. Write "{{secrets.NAME}}".`,
  );
  return parts;
}
