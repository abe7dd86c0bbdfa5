import { ALL_SERVERS } from "../../catalog/server.ts";
import { isHttpsOrLoopback } from "../../formats/http/hosts.ts";
import { TOKEN_PREFIX } from "../../policy/credentials.ts";
import { coversServer } from "../../policy/rules.ts";
import type { Caller } from "../../runtime/core/caller.ts";
import type { ServerCatalog } from "../../runtime/core/catalog.ts";
import { routeOf, type WorkerContext } from "../../runtime/core/context.ts";

/**
 * A URL that a user may paste. Any well-formed one is taken, and only a good key learns whether its
 * server exists.
 */
export interface Resource {
  server: string;
  transport: string;
}

export const RESOURCE_METADATA_PATH = "/.well-known/oauth-protected-resource";

/** The paths that 2025-03-26 clients assume when they skip discovery. */
export const ENDPOINTS = {
  metadata: "/.well-known/oauth-authorization-server",
  authorize: "/authorize",
  token: "/token",
  register: "/register",
};

/** For what the provider does apart from any server: it cannot be made without a resource. */
export const NO_RESOURCE: Resource = { server: "-", transport: "mcp" };

const JOINT_RESOURCE: Resource = { server: ALL_SERVERS, transport: "mcp" };

const PATH_FORM = /^\/(?!\.)([\w.-]{1,64})\/(mcp|sse)\/?$/;
const TOKEN_FORM = /^postern-oauth(\/[^:]+):[\w-]{16}:[\w-]{32}$/;

export const pathOf = ({ server, transport }: Resource): string =>
  server === ALL_SERVERS ? `/${transport}` : `/${server}/${transport}`;

export function resourceAt(path: string): Resource | undefined {
  if (path === "/mcp" || path === "/mcp/") return JOINT_RESOURCE;
  const [, server, transport] = PATH_FORM.exec(path) ?? [];
  return server && transport ? { server, transport } : undefined;
}

export function resourceAtUrl(context: WorkerContext, url: URL | null): Resource | undefined {
  if (url?.origin !== new URL(context.request.url).origin) return undefined;
  return resourceAt(routeOf(context, url.pathname) ?? "");
}

/** The provider compares `resource` exactly, and we take a server's URL with or without a last slash. */
export function trimResourceSlash(parameters: URLSearchParams): void {
  const resources = parameters.getAll("resource");
  parameters.delete("resource");
  for (const resource of resources) parameters.append("resource", resource.replace(/\/(?=\?|$)/, ""));
}

/**
 * The provider starts each code and token with the grant's "user". Ours names the resource, so that a
 * token is told from a key, and from another server's, before KV is read.
 */
export const userOf = (resource: Resource): string => TOKEN_PREFIX + pathOf(resource).slice(1);

export function resourceOfToken(token: string): Resource | undefined {
  const path = TOKEN_FORM.exec(token)?.[1];
  return path ? resourceAt(path) : undefined;
}

export function offersOAuth({ catalog, request }: WorkerContext): boolean {
  return catalog.settings.oauth !== "off" && isHttpsOrLoopback(new URL(request.url));
}

/** RFC 9728, 5.1: the 401 says where to read how to sign in. */
export function challengeFor(context: WorkerContext, hadCredential: boolean): string {
  const url = new URL(context.request.url);
  if (!offersOAuth(context) || !resourceAtUrl(context, url)) return "Bearer";
  const metadata = `resource_metadata="${url.origin}${RESOURCE_METADATA_PATH}${url.pathname}"`;
  return `Bearer ${metadata}${hadCredential ? `, error="invalid_token"` : ""}`;
}

/** The servers that a grant for this one name would open to a caller, beyond public ones. */
export const serversOpenedBy = (
  { catalog }: WorkerContext,
  name: string,
  { rules }: Caller,
): ServerCatalog[] =>
  [...catalog.servers.values()].filter(
    ({ info }) => (name === ALL_SERVERS || name === info.name) && coversServer(rules, info.name),
  );
