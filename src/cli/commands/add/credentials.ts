import { hostOf } from "../../../formats/http/hosts.ts";
import { didYouMean } from "../../../formats/text/nearest.ts";
import type { Api, SecurityScheme } from "../../../compiler/openapi/api.ts";
import { CliError } from "../../terminal/error.ts";
import { slug } from "../../files/slug.ts";
import { isInsecure } from "./servers.ts";

/** An entry of `api.auth`, with the secret and variable that it reads. */
export interface Credential {
  scheme: string;
  value: string | Record<string, string>;
  secret: { name: string; hosts: string[] };
  /** A user name or client id. It is a variable, because it may be too short to redact as a secret. */
  variable?: string;
  /** An unused entry is written as a comment. */
  isUsed: boolean;
}

interface CredentialOptions {
  server: string;
  urls: URL[];
  /** Names of secrets and variables that are already in use. */
  taken: Set<string>;
  /** The user's choice of schemes. */
  wanted?: string[];
}

export const shortHost = (url: URL): string => hostOf(url).replace(/:443$/, "");

const GENERIC_SCHEMES = new Map<string, SecurityScheme>([
  ["bearer", { kind: "http", scheme: "bearer" }],
  ["basic", { kind: "http", scheme: "basic" }],
]);

export function credentialsFor(api: Api, { server, urls, taken, wanted }: CredentialOptions): Credential[] {
  const declared = new Map([...api.securitySchemes].filter(([, { kind }]) => kind !== "unsupported"));
  const known = [...declared.keys(), ...GENERIC_SCHEMES.keys(), "none"];
  const unknown = wanted?.find((name) => !known.includes(name));
  if (unknown)
    throw new CliError(
      `The document has no security scheme "${unknown}".${didYouMean(unknown, known) || ` Use one of: ${known.join(", ")}.`}`,
    );

  const used = new Set(wanted ?? schemesNeeded(api, declared));
  const generic = [...GENERIC_SCHEMES].filter(
    ([name]) => used.has(name) || (name === "bearer" && declared.size === 0),
  );
  const prefix = capitals(server).replace(/^(?=\d|POSTERN(?:_|$))/, "API_");
  const given = new Set<string>();
  /** Names a secret or variable. A second one with the same suffix also gets its scheme's name. */
  const nameFor = (scheme: string, suffix: string): string => {
    const stem = [prefix, given.has(suffix) && capitals(scheme), suffix].filter(Boolean).join("_");
    let name = stem;
    for (let count = 2; taken.has(name); count++) name = `${stem}_${count}`;
    given.add(suffix);
    taken.add(name);
    return name;
  };
  return [...new Map([...generic, ...declared])]
    .sort(([a], [b]) => Number(used.has(b)) - Number(used.has(a)))
    .map(([name, scheme]) => ({
      scheme: name,
      isUsed: used.has(name),
      ...credentialOf(scheme, urls, (suffix) => nameFor(name, suffix)),
    }));
}

const capitals = (text: string): string => slug(text, 64).replaceAll("-", "_").toUpperCase();

/** A small set of schemes that covers every operation. OAuth user tokens expire, so they are chosen last. */
function schemesNeeded({ operations }: Api, usable: Map<string, SecurityScheme>): Set<string> {
  const expires = (name: string) => {
    const scheme = usable.get(name);
    return scheme?.kind === "oauth" && !scheme.tokenUrl;
  };
  const anyOne = [...usable.keys()].map((name) => ({ [name]: [] }));
  const declaresNoSecurity = operations.every(({ security }) => security === undefined);
  const needed = new Set<string>();
  for (const { security = declaresNoSecurity ? anyOne : [] } of operations) {
    const choices = security.map(Object.keys).filter((names) => names.every((name) => usable.has(name)));
    if (choices.some((names) => names.every((name) => needed.has(name)))) continue;
    for (const name of choices.find((names) => !names.some(expires)) ?? choices[0] ?? []) needed.add(name);
  }
  return needed;
}

function credentialOf(
  scheme: SecurityScheme,
  urls: URL[],
  nameFor: (suffix: string) => string,
): Pick<Credential, "value" | "secret" | "variable"> {
  const hosts = [...new Set(urls.map(shortHost))];
  if (scheme.kind === "http" && scheme.scheme === "basic") {
    const [variable, name] = [nameFor("USERNAME"), nameFor("PASSWORD")];
    return {
      value: { username: `{{env.${variable}}}`, password: `{{secrets.${name}}}` },
      secret: { name, hosts },
      variable,
    };
  }
  const tokenUrl =
    scheme.kind === "oauth" &&
    scheme.tokenUrl &&
    URL.parse(scheme.tokenUrl, `${urls[0]?.href.replace(/\/$/, "")}/`);
  if (tokenUrl && /^https?:$/.test(tokenUrl.protocol)) {
    if (isInsecure(tokenUrl)) tokenUrl.protocol = "https:";
    const [variable, name] = [nameFor("CLIENT_ID"), nameFor("CLIENT_SECRET")];
    const value = {
      clientId: `{{env.${variable}}}`,
      clientSecret: `{{secrets.${name}}}`,
      tokenUrl: tokenUrl.href.replaceAll("{{", "%7B%7B"),
    };
    return { value, secret: { name, hosts: [shortHost(tokenUrl)] }, variable };
  }
  const name = nameFor(scheme.kind === "apiKey" ? "API_KEY" : "TOKEN");
  return { value: `{{secrets.${name}}}`, secret: { name, hosts } };
}
