import { isUtf8 } from "node:buffer";
import type { Request } from "miniflare";
import type { Settings } from "../../catalog/settings.ts";
import { isTransportHeader } from "../../formats/http/headers.ts";
import { requiredEnv } from "../../policy/required-env.ts";

/** What the Worker sends when it has stand-ins for its secrets, and no network. */

export interface CapturedRequest {
  method: string;
  url: string;
  headers: Record<string, string>;
  body?: string;
}

/** Headers that the local runtime adds, and the tool does not. */
export const isAddedByRuntime = (name: string): boolean =>
  isTransportHeader(name) || /^(?:accept-encoding|cf-worker|mf-.*)$/.test(name);

/** A placeholder for a secret. It needs no escaping in a URL, a header or a form. */
export const masked = (name: string): string => `MASKED_${name}`;

/**
 * A stand-in for each secret that a server needs. Nobody can connect an account here,
 * so each `perCaller` secret of `info` is changed into a shared one.
 */
export function maskSecrets(
  info: Parameters<typeof requiredEnv>[0],
  settings: Settings,
): Record<string, string> {
  for (const [name, { hosts }] of Object.entries(info.secrets)) info.secrets[name] = { hosts };
  const secrets = requiredEnv(info, settings).filter(({ kind }) => kind === "secret");
  return Object.fromEntries(secrets.map(({ name }) => [name, masked(name)]));
}

export const MASKED_GRANT = { access_token: masked("ACCESS_TOKEN") };

export async function capture(request: Request): Promise<CapturedRequest> {
  const headers = Object.fromEntries([...request.headers].filter(([name]) => !isAddedByRuntime(name)));
  if (headers.authorization?.startsWith("Basic "))
    headers.authorization = `Basic base64(${Buffer.from(headers.authorization.slice("Basic ".length), "base64")})`;
  const bytes = Buffer.from(await request.arrayBuffer());
  const body = isUtf8(bytes) ? bytes.toString() : `(${bytes.length} bytes)`;
  return { method: request.method, url: request.url, headers, ...(body && { body }) };
}

/** The Worker's own request for an OAuth token, which comes before a tool's. */
export const asksForToken = ({ method, body }: CapturedRequest): boolean =>
  method === "POST" && /^grant_type=client_credentials(?:&|$)/.test(body ?? "");

export function requestText({ method, url, headers, body }: CapturedRequest): string {
  const lines = Object.entries(headers).map(([name, value]) => `${name}: ${value}`);
  return [`${method} ${url}`, ...lines, ...(body ? ["", body] : [])].join("\n");
}
