import { hostOf, withoutDefaultPort } from "../../../formats/http/hosts.ts";
import { didYouMean } from "../../../formats/text/nearest.ts";
import type { Api } from "../../../compiler/openapi/api.ts";
import { CliError } from "../../terminal/error.ts";
import { slug } from "../../files/slug.ts";
import {
  type DescribedScheme,
  isBasic,
  placeOf,
  prefixIn,
  schemesNeeded,
  takesToken,
  usableSchemes,
} from "./schemes.ts";
import { isInsecure } from "./servers.ts";
import type { CredentialHeader } from "./undeclared.ts";

interface Secret {
  name: string;
  hosts: string[];
  perCaller?: true;
}

/** An entry of `api.auth`, with the secret and variable that it reads. */
export interface Credential {
  scheme: string;
  /** It goes under `api.headers`, and `scheme` is the header's name. */
  isHeader?: boolean;
  value: string | Record<string, string>;
  secret: Secret;
  /** The token that each person gets through the authorization code flow. */
  personal?: Secret;
  /** A user name or client id. It is a variable, because it may be too short to redact as a secret. */
  variable?: string;
  /** Nothing says what stands before the token, so the secret is the header's whole value. */
  isWholeHeader?: boolean;
  /** As `placeOf` gives it. */
  place: string;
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
  /** The document, for what its descriptions say. */
  data?: unknown;
  /** A credential that the API is known to take, whatever the document says. */
  observed?: CredentialHeader;
}

export const shortHost = (url: URL): string => withoutDefaultPort(hostOf(url));

const GENERIC_SCHEMES = new Map<string, DescribedScheme>([
  ["bearer", { kind: "http", scheme: "bearer" }],
  ["basic", { kind: "http", scheme: "basic" }],
]);

export function credentialsFor(api: Api, options: CredentialOptions): Credential[] {
  const { urls, wanted, observed } = options;
  const declared = usableSchemes(api, options.data);
  const known = [...declared.keys(), ...GENERIC_SCHEMES.keys(), "none"];
  const unknown = wanted?.find((name) => !known.includes(name));
  if (unknown)
    throw new CliError(
      `The document has no security scheme "${unknown}".${didYouMean(unknown, known) || ` Use one of: ${known.join(", ")}.`}`,
    );

  const used = new Set(wanted ?? schemesNeeded(api, declared));
  const undeclared = new Map<string, DescribedScheme>();
  if (observed && !wanted && declared.size === 0) {
    const generic = observed.prefix?.trim().toLowerCase() ?? "";
    used.add(GENERIC_SCHEMES.has(generic) ? generic : observed.name);
    if (!used.has(generic))
      undeclared.set(observed.name, { kind: "apiKey", in: "header", name: observed.name });
  }
  const generic = [...GENERIC_SCHEMES].filter(
    ([name]) => used.has(name) || (name === "bearer" && declared.size + used.size === 0),
  );

  const nameFor = envNamer(options);
  const tokenByPlace = new Map<string, string>();
  return [...new Map([...generic, ...undeclared, ...declared])]
    .sort(([a], [b]) => Number(used.has(b)) - Number(used.has(a)))
    .map(([name, scheme]): Credential => {
      const [place, isUsed, isHeader] = [placeOf(scheme), used.has(name), undeclared.has(name)];
      const entry = { scheme: name, place, isUsed, isHeader };
      const hosts = [...new Set(urls.map(shortHost))];
      const flow = codeFlowOf(scheme, hosts, (suffix) => nameFor(name, suffix));
      if (flow) return { ...entry, ...flow };
      const pair = takesToken(scheme) ? undefined : pairOf(scheme, urls, (suffix) => nameFor(name, suffix));
      if (pair)
        return { ...entry, ...pair, secret: { name: pair.secret.name, hosts: pair.secret.hosts ?? hosts } };

      const prefix = prefixOf(scheme, observed);
      const isWholeHeader = isHeader && prefix === undefined;
      const suffix = isWholeHeader
        ? "AUTHORIZATION"
        : scheme.kind === "apiKey" && !prefix
          ? "API_KEY"
          : "TOKEN";
      const secret = (isUsed && tokenByPlace.get(place)) || nameFor(name, suffix);
      tokenByPlace.set(place, secret);
      return {
        ...entry,
        isWholeHeader,
        value: `${prefix ?? ""}{{secrets.${secret}}}`,
        secret: { name: secret, hosts },
      };
    });
}

/** An `apiKey` is sent as it is, so the spec must add any word that goes before it. */
function prefixOf(scheme: DescribedScheme, observed?: CredentialHeader): string | undefined {
  if (scheme.kind !== "apiKey" || scheme.in !== "header") return undefined;
  const isObserved =
    observed?.name.toLowerCase() === scheme.name.toLowerCase() && !/^basic/i.test(observed.prefix ?? "");
  const described = /authorization$/i.test(scheme.name) ? prefixIn(scheme.description) : undefined;
  return described ?? (isObserved ? observed.prefix : undefined);
}

const capitals = (text: string): string => slug(text, 64).replaceAll("-", "_").toUpperCase();

/** Names secrets and variables. A second one with the same suffix also gets its scheme's name. */
function envNamer({ server, taken }: CredentialOptions): (scheme: string, suffix: string) => string {
  const prefix = capitals(server).replace(/^(?=\d|POSTERN(?:_|$))/, "API_");
  const given = new Set<string>();
  return (scheme, suffix) => {
    const stem = [prefix, given.has(suffix) && capitals(scheme), suffix].filter(Boolean).join("_");
    let name = stem;
    for (let count = 2; taken.has(name); count++) name = `${stem}_${count}`;
    given.add(suffix);
    taken.add(name);
    return name;
  };
}

/** A user name and password, or a client's id and secret. */
function pairOf(scheme: DescribedScheme, urls: URL[], nameFor: (suffix: string) => string) {
  if (isBasic(scheme)) {
    const [variable, name] = [nameFor("USERNAME"), nameFor("PASSWORD")];
    const value: Record<string, string> = {
      username: `{{env.${variable}}}`,
      password: `{{secrets.${name}}}`,
    };
    return { value, secret: { name }, variable };
  }
  const tokenUrl =
    scheme.kind === "oauth" && URL.parse(scheme.tokenUrl ?? "", `${urls[0]?.href.replace(/\/$/, "")}/`);
  if (!tokenUrl || !/^https?:$/.test(tokenUrl.protocol)) return undefined;
  if (isInsecure(tokenUrl)) tokenUrl.protocol = "https:";
  const [variable, name] = [nameFor("CLIENT_ID"), nameFor("CLIENT_SECRET")];
  const value: Record<string, string> = {
    clientId: `{{env.${variable}}}`,
    clientSecret: `{{secrets.${name}}}`,
    tokenUrl: tokenUrl.href.replaceAll("{{", "%7B%7B"),
  };
  return { value, secret: { name, hosts: [shortHost(tokenUrl)] }, variable };
}

/** Where each person signs in at the API, and nothing simpler is offered by this scheme. */
function codeFlowOf(scheme: DescribedScheme, hosts: string[], nameFor: (suffix: string) => string) {
  const flow = scheme.kind === "oauth" && !scheme.tokenUrl ? scheme.authorizationCode : undefined;
  const tokenUrl = URL.parse(flow?.tokenUrl ?? "");
  if (!tokenUrl || isInsecure(tokenUrl) || !URL.canParse(flow?.authorizationUrl ?? "")) return undefined;
  const [token, variable, name] = [nameFor("TOKEN"), nameFor("CLIENT_ID"), nameFor("CLIENT_SECRET")];
  return {
    value: {
      token: `{{secrets.${token}}}`,
      clientId: `{{env.${variable}}}`,
      clientSecret: `{{secrets.${name}}}`,
    },
    secret: { name, hosts: [shortHost(tokenUrl)] },
    personal: { name: token, hosts, perCaller: true as const },
    variable,
  };
}

/** The secrets in use, each once. */
export function secretsOf(credentials: Credential[]): Secret[] {
  const used = credentials.filter(({ isUsed }) => isUsed).flatMap(secretsIn);
  return [...new Map(used.map((secret) => [secret.name, secret])).values()];
}

export const secretsIn = ({ personal, secret }: Credential): Secret[] =>
  personal ? [personal, secret] : [secret];
