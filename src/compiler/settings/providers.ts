import type { Provider } from "../../catalog/settings.ts";
import { didYouMean } from "../../formats/text/nearest.ts";
import type { Problems } from "../source/problems.ts";
import type { SourceNode } from "../source/source-node.ts";
import { clientIdAt, clientSecretAt } from "../spec/auth/code-flow.ts";
import type { CompiledServer } from "../types/compiled.ts";
import type { Callers } from "./callers.ts";
import type { ProviderSpec } from "./format.ts";

/** Where anyone can make an account. */
const PUBLIC_PROVIDER =
  /^https:\/\/(?:accounts\.google\.com|appleid\.apple\.com|gitlab\.com|gitea\.com|codeberg\.org|slack\.com|huggingface\.co|www\.linkedin\.com|login\.salesforce\.com|login\.microsoftonline\.com\/9188040d-6c67-4c5b-b112-36a304b66dad)(?:\/|$)/i;
const SHARED_ENTRA_ENDPOINT = /^https:\/\/login\.microsoftonline\.com\/(?:common|organizations|consumers)\b/i;
/** Every account has these, or can choose its own. */
const OPEN_CLAIM =
  /^(?:iss|aud|azp|ver|acr|amr|locale|zoneinfo|picture|website|(?:given_|family_|nick)?name|\w+_verified)$/;
const OPEN_VALUE =
  /^[*@.]*(?:\*\.\w+)?$|\*.*@(?:gmail|googlemail|outlook|hotmail|live|icloud|yahoo)\.(?:com|\*)$/i;

const narrows = (claims: Record<string, string[]>): boolean =>
  Object.entries(claims).some(
    ([name, globs]) => !OPEN_CLAIM.test(name) && !globs.some((glob) => OPEN_VALUE.test(glob)),
  );

const flowsOf = (servers: CompiledServer[]) =>
  servers.flatMap((server) =>
    Object.entries(server.info.secrets).flatMap(([secret, { flow }]) =>
      flow && "signIn" in flow ? { ...flow, secret, server } : [],
    ),
  );

export function compileProvider(
  written: ProviderSpec,
  node: SourceNode,
  callers: Callers,
  servers: CompiledServer[],
): Provider {
  const { name, issuer, scopes = ["email", "profile"] } = written;
  callers.takeName(name, node);
  if (SHARED_ENTRA_ENDPOINT.test(issuer))
    node
      .at("issuer")
      .error(
        "Anyone with a Microsoft account can sign in at this endpoint. Use your tenant's: https://login.microsoftonline.com/<tenant id>/v2.0.",
      );
  if (written.people.length === 0) node.at("people").error("people is empty, so nobody could sign in.");

  const people = written.people.map(({ anyone, ...entry }, index) => {
    const at = node.at("people", index);
    const compiled = callers.withClaims(entry, at);
    if (narrows(compiled.claims)) return compiled;
    if (PUBLIC_PROVIDER.test(issuer))
      at.error(
        `Anyone can get an account at ${new URL(issuer).host}, so this entry needs a claim that narrows it, such as claims: { email: "*@your-company.example" }.`,
      );
    else if (!anyone)
      at.error(
        `This entry lets in everyone with an account at the provider. Narrow it with claims, or write "anyone: true".`,
      );
    return compiled;
  });
  // A provider keeps one grant for each person and client, so it is always asked for the same scopes.
  const forApis = flowsOf(servers).flatMap((flow) => (flow.signIn === name ? flow.scopes : []));
  return {
    name,
    title: written.title ?? name,
    issuer,
    clientId: clientIdAt(node.at("clientId")),
    clientSecret: clientSecretAt(node.at("clientSecret")),
    scopes: [...new Set([...scopes, ...forApis])],
    parameters: written.parameters,
    nameClaim: written.nameClaim ?? "email",
    recheckSeconds: written.recheckSeconds ?? 900,
    sessionSeconds: written.sessionSeconds ?? 8 * 3600,
    people,
  };
}

/** A person is known by issuer and subject, which two entries could not tell apart. */
export function checkIssuersDiffer(providers: Provider[], list: SourceNode): void {
  for (const [index, provider] of providers.entries()) {
    const first = providers.find(({ issuer }) => issuer === provider.issuer);
    if (first !== provider)
      list
        .at(index, "issuer")
        .error(`"${first?.name}" has this issuer too. Put all its rules under one "people".`);
  }
}

export function checkProvidersExist(
  providers: Provider[],
  servers: CompiledServer[],
  problems: Problems,
): void {
  const names = providers.map(({ name }) => name);
  for (const { signIn, secret, server } of flowsOf(servers).filter((flow) => !names.includes(flow.signIn)))
    problems.error(
      server.envPlaces.get(secret) ?? { file: server.file, line: 1 },
      `${secret} comes from signing in at "${signIn}", which is not under signIn in postern.yaml.${didYouMean(signIn, names)}`,
    );
}
