import { hostIsAllowed, hostOf, withoutDefaultPort } from "../../../formats/http/hosts.ts";
import { didYouMean } from "../../../formats/text/nearest.ts";
import { referencesAmong } from "../../../catalog/oauth-client.ts";
import { tokenReferences, valuesOf } from "../../../catalog/request.ts";
import { isBound, isSecure, type SecretBinding } from "../../../catalog/server.ts";
import { requestsOf, type Tool } from "../../../catalog/tool.ts";
import { type Reference, referencesIn, type Template } from "../../../catalog/value.ts";
import type { SourceNode } from "../../source/source-node.ts";
import type { FlowEntry } from "../auth/code-flow.ts";
import type { SpecContext } from "../file/context.ts";
import { nodeOf } from "../templates/written-at.ts";
import { fixedOrigin } from "../templates/url.ts";

/** A URL that a tool sends to, and the secrets and tokens that go with the request. */
interface Destination {
  /** Undefined if a template decides it, or if it is invalid (already reported). */
  origin: URL | undefined;
  isTemplate: boolean;
  /** Where the spec file gives the URL. Undefined if it comes from the document. */
  writtenAt: SourceNode | undefined;
  references: Reference[];
  carriesToken: boolean;
  allowInsecureHttp: boolean;
}

function destinationsOf(tool: Tool): Destination[] {
  return requestsOf(tool).flatMap((request) => {
    const { authorization, limits } = request;
    const to = (url: Template, references: Reference[], hasToken: boolean): Destination => ({
      origin: fixedOrigin(url),
      isTemplate: url.some((part) => typeof part !== "string" && part.kind !== "input"),
      writtenAt: nodeOf(url),
      references,
      carriesToken: hasToken || references.some(({ kind }) => kind === "requestHeader"),
      allowInsecureHttp: limits.allowInsecureHttp,
    });
    const isClient = authorization?.kind === "clientCredentials";
    const api = to(request.baseUrl, valuesOf(request).flatMap(referencesIn), isClient);
    return isClient ? [api, to(authorization.tokenUrl, tokenReferences(request), false)] : [api];
  });
}

function tokenHostOf({ flow }: FlowEntry): Destination[] {
  if ("signIn" in flow) return [];
  const { tokenUrl: url, clientSecret } = flow;
  const place = {
    origin: fixedOrigin(url),
    isTemplate: referencesAmong(url).length > 0,
    writtenAt: nodeOf(url),
  };
  return [
    { ...place, references: referencesAmong(clientSecret), carriesToken: true, allowInsecureHttp: false },
  ];
}

const secretsIn = ({ references }: Destination) =>
  references.filter((reference) => reference.kind === "secret");

/** Binds each secret to its hosts, and fails the build where a request would take one anywhere else. */
export function bindSecrets(
  context: SpecContext,
  tools: Tool[],
  flows: FlowEntry[],
): Record<string, SecretBinding> {
  const destinations = tools.flatMap(destinationsOf);
  const withTokenHosts = [...destinations, ...flows.flatMap(tokenHostOf)];
  const declared = (context.spec.secrets ?? []).map((secret) =>
    typeof secret === "string" ? { name: secret } : secret,
  );
  const bindings = new Map<string, SecretBinding>();
  for (const [index, { name, hosts, perCaller }] of declared.entries()) {
    if (bindings.has(name)) context.root.at("secrets", index).error(`The secret ${name} is declared twice.`);
    const uses = withTokenHosts.filter((destination) =>
      secretsIn(destination).some((secret) => secret.name === name),
    );
    const flow = flows.find(({ secret }) => secret === name)?.flow;
    bindings.set(name, {
      hosts: hosts ?? spelledOutHosts(context, uses),
      ...((perCaller || flow) && { perCaller: true }),
      ...(flow && { flow }),
    });
  }

  for (const destination of withTokenHosts) {
    checkHost(context, destination);
    for (const secret of secretsIn(destination)) checkSecret(context, secret, bindings, destination);
  }
  checkTokenHosts(context, destinations);
  checkBindingIsUsed(context, destinations);
  return Object.fromEntries(bindings);
}

/**
 * The hosts of a secret that lists none: only those that the spec file names, or that its binding stands for.
 * An updated document must not be able to redirect a secret.
 */
function spelledOutHosts(
  { spec: { allowedHosts = [] }, binding }: SpecContext,
  uses: Destination[],
): string[] {
  const exact = allowedHosts.filter((host) => !host.includes("*"));
  const hosts = uses.flatMap(({ origin, writtenAt }) => {
    if (!origin) return exact;
    return writtenAt || isBound(origin, binding) || exact.includes(hostOf(origin)) ? hostOf(origin) : [];
  });
  return [...new Set(hosts)];
}

function checkHost({ spec: { allowedHosts }, root, binding }: SpecContext, destination: Destination): void {
  const { origin, writtenAt = root.at("api") } = destination;
  if (!origin) {
    if (destination.isTemplate && !allowedHosts?.length)
      writtenAt.error(
        "This URL takes its host from a template, so the spec needs allowedHosts: the hosts that it may turn out to be.",
      );
    return;
  }
  if (allowedHosts && !hostIsAllowed(hostOf(origin), allowedHosts))
    writtenAt.error(`${withoutDefaultPort(hostOf(origin))} is not in allowedHosts.`);
  if (isSecure(origin, binding)) return;
  if (destination.carriesToken || secretsIn(destination).length > 0) {
    writtenAt.error(
      `A secret or token would go to ${origin.origin} over plain http, which is allowed only to loopback. Use https.`,
    );
  } else if (!destination.allowInsecureHttp) {
    writtenAt.error(`${origin.origin} is plain http. Use https, or set allowInsecureHttp.`);
  }
}

function checkSecret(
  { spec }: SpecContext,
  secret: Extract<Reference, { kind: "secret" }>,
  bindings: Map<string, SecretBinding>,
  { origin }: Destination,
): void {
  const { name } = secret;
  const node = nodeOf(secret);
  const hosts = bindings.get(name)?.hosts;
  if (!hosts)
    return node?.error(
      `The secret ${name} is not declared.${didYouMean(name, [...bindings.keys()]) || " Add it under secrets."}`,
    );

  if (origin && !hosts.includes(hostOf(origin))) {
    const host = withoutDefaultPort(hostOf(origin));
    node?.error(
      `The secret ${name} would be sent to ${host}, which it is not bound to. If that is meant, add the host: { name: ${name}, hosts: [${[...hosts.map(withoutDefaultPort), host].join(", ")}] }.`,
    );
  } else if (
    !origin &&
    spec.allowedHosts &&
    !hosts.some((host) => hostIsAllowed(host, spec.allowedHosts ?? []))
  ) {
    node?.error(`The secret ${name} is bound to none of allowedHosts. List its hosts under secrets.`);
  }
}

/** A token has no `hosts` list, so a document may send it to several hosts only if `allowedHosts` is set. */
function checkTokenHosts({ spec, root }: SpecContext, destinations: Destination[]): void {
  const hosts = new Set(
    destinations.flatMap(({ origin, writtenAt, carriesToken }) =>
      origin && carriesToken && !writtenAt ? hostOf(origin) : [],
    ),
  );
  if (hosts.size > 1 && !spec.allowedHosts) {
    root
      .at("api")
      .error(
        `The document would have a token sent to several hosts: ${[...hosts].map(withoutDefaultPort).join(", ")}. Set api.baseUrl, or list them in allowedHosts.`,
      );
  }
}

/** Otherwise requests that were meant to stay private would go to the network. */
function checkBindingIsUsed({ binding, root }: SpecContext, destinations: Destination[]): void {
  if (!binding || destinations.length === 0) return;
  if (destinations.some(({ origin }) => !origin || isBound(origin, binding))) return;
  root
    .at("api", "binding")
    .error(
      `${binding.name} stands for ${binding.origin}, and no tool sends there. Set api.baseUrl to the API's URL.`,
    );
}
