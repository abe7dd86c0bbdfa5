import { isLoopback } from "../../formats/http/hosts.ts";
import { TOKEN_PREFIX } from "../../policy/credentials.ts";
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

const PATH_FORM = /^\/(?!\.)([\w.-]{1,64})\/(mcp|sse)\/?$/;
const TOKEN_FORM = /^postern-oauth(\/[^:]+):[\w-]{16}:[\w-]{32}$/;

export const pathOf = ({ server, transport }: Resource): string => `/${server}/${transport}`;

export function resourceAt(path: string): Resource | undefined {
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
export const userOf = ({ server, transport }: Resource): string => `${TOKEN_PREFIX}${server}/${transport}`;

export function resourceOfToken(token: string): Resource | undefined {
  const path = TOKEN_FORM.exec(token)?.[1];
  return path ? resourceAt(path) : undefined;
}

export function offersOAuth({ catalog, request }: WorkerContext): boolean {
  const { protocol, hostname } = new URL(request.url);
  return catalog.settings.oauth !== "off" && (protocol === "https:" || isLoopback(hostname));
}

/** RFC 9728, 5.1: the 401 says where to read how to sign in. */
export function challengeFor(context: WorkerContext, hadCredential: boolean): string {
  const url = new URL(context.request.url);
  if (!offersOAuth(context) || !resourceAtUrl(context, url)) return "Bearer";
  const metadata = `resource_metadata="${url.origin}${RESOURCE_METADATA_PATH}${url.pathname}"`;
  return `Bearer ${metadata}${hadCredential ? `, error="invalid_token"` : ""}`;
}
