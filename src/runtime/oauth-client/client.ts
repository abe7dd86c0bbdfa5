import { type AuthorizationServer, discoveryRequest, processDiscoveryResponse } from "oauth4webapi";
import { isBound, type ServiceBinding } from "../../catalog/server.ts";
import { howToSet, type Provider } from "../../catalog/settings.ts";
import type { ClientRegistration, CodeFlow } from "../../catalog/oauth-client.ts";
import type { Template } from "../../catalog/value.ts";
import type { WorkerContext } from "../core/context.ts";
import { BoundedMap } from "../platform/bounded-map.ts";
import { type Env, envValue } from "../platform/env.ts";
import { ProviderError } from "./error.ts";
import { sendingBy, type Transport } from "./transport.ts";

/** Postern as the client of one OAuth server, with every template filled in. */
export interface CodeClient {
  server: AuthorizationServer;
  isOpenId: boolean;
  clientId: string;
  clientSecret?: string;
  scopes: string[];
  parameters?: Record<string, string>;
  transport: Transport;
}

const METADATA_MS = 3_600_000;

const discovered = new BoundedMap<string, { server: AuthorizationServer; until: number }>(100);

function textOf(template: Template, env: Env): string {
  const parts = template.map((part) => {
    if (typeof part === "string") return part;
    const { kind, name } = part as Extract<typeof part, { kind: "secret" | "env" }>;
    const value = envValue(env, name);
    if (value !== undefined) return value.trim();
    const advice = howToSet(name, kind === "secret" ? kind : "variable");
    throw new ProviderError("unavailable", `${name} is not set. ${advice}`);
  });
  return parts.join("");
}

const filledIn = ({ clientId, clientSecret, scopes, parameters }: ClientRegistration, env: Env) => ({
  clientId: textOf(clientId, env),
  clientSecret: clientSecret && textOf(clientSecret, env),
  scopes,
  parameters,
});

async function discover(issuer: string, transport: Transport): Promise<AuthorizationServer> {
  const known = discovered.get(issuer);
  if (known && known.until > Date.now()) return known.server;
  const response = await discoveryRequest(new URL(issuer), sendingBy(transport));
  const server = await processDiscoveryResponse(new URL(issuer), response).catch(() => undefined);
  if (!server?.authorization_endpoint || !server.token_endpoint)
    throw new ProviderError("unavailable", `${issuer} has no OpenID configuration with exactly that issuer.`);
  discovered.set(issuer, { server, until: Date.now() + METADATA_MS });
  return server;
}

/** What makes each provider give a refresh token. Google has its own way, and Entra needs no prompt. */
function offlineAccessAt({ issuer, scopes_supported: known }: AuthorizationServer) {
  const { hostname } = new URL(issuer);
  const prompt = { prompt: "consent" };
  if (hostname === "accounts.google.com") return { parameters: { ...prompt, access_type: "offline" } };
  if (!known?.includes("offline_access")) return {};
  return { scope: "offline_access", parameters: hostname === "login.microsoftonline.com" ? {} : prompt };
}

export async function clientAtProvider(context: WorkerContext, provider: Provider): Promise<CodeClient> {
  const client = filledIn(provider, context.env);
  const transport = { fetch: context.fetch };
  const server = await discover(provider.issuer, transport);
  const offline = offlineAccessAt(server);
  const needsGroups =
    server.scopes_supported?.includes("groups") && provider.people.some(({ claims }) => "groups" in claims);
  const scopes = ["openid", ...client.scopes, needsGroups ? "groups" : [], offline.scope ?? []];
  return {
    ...client,
    scopes: [...new Set(scopes.flat())],
    parameters: { ...offline.parameters, ...client.parameters },
    server,
    isOpenId: true,
    transport,
  };
}

export async function clientOfFlow(
  context: WorkerContext,
  flow: CodeFlow,
  binding?: ServiceBinding,
): Promise<CodeClient> {
  const { catalog, env } = context;
  if ("signIn" in flow) {
    const provider = catalog.settings.providers.find(({ name }) => name === flow.signIn);
    if (!provider) throw new ProviderError("unavailable", `There is no provider "${flow.signIn}".`);
    return clientAtProvider(context, provider);
  }
  const tokenUrl = textOf(flow.tokenUrl, env);
  const fetch: Transport["fetch"] = (url, init) =>
    binding && isBound(new URL(url), binding)
      ? (env[binding.name] as Fetcher).fetch(url, init)
      : context.fetch(url, init);
  // Plain OAuth names no issuer, so the token URL stands for it.
  const server = {
    issuer: tokenUrl,
    authorization_endpoint: textOf(flow.authorizationUrl, env),
    token_endpoint: tokenUrl,
  };
  return { ...filledIn(flow, env), server, isOpenId: false, transport: { fetch, binding } };
}
