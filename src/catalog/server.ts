import { isHttpsOrLoopback } from "../formats/http/hosts.ts";
import type { CodeFlow } from "./oauth-client.ts";
import type { RateLimit } from "./tool.ts";

export interface SecretBinding {
  /** Each in the form that `hostOf` gives. */
  hosts: string[];
  /** There is no shared value: each caller's rules name one, or the caller stores its own. */
  perCaller?: true;
  /** How a caller obtains its own, where that is not by pasting it. */
  flow?: CodeFlow;
}

/** A Cloudflare service binding, which takes the requests for one origin in place of the network. */
export interface ServiceBinding {
  name: string;
  origin: string;
}

export const isBound = (url: URL, binding: ServiceBinding | undefined): boolean =>
  url.origin === binding?.origin;

/** Whether a request for `url` is safe from eavesdroppers, and so may carry a credential. */
export const isSecure = (url: URL, binding: ServiceBinding | undefined): boolean =>
  isHttpsOrLoopback(url) || isBound(url, binding);

/** Stands for a server's name where `/mcp`, the endpoint of all servers, is meant. No file can have it. */
export const ALL_SERVERS = "*";

/** What the Worker knows of a server without opening any of its tables. */
export interface ServerInfo {
  /** Its file's name, and the first segment of its URLs. */
  name: string;
  title?: string;
  version: string;
  description?: string;
  instructions?: string;
  /** In search mode, the API and its main topics in a few words. */
  subject?: string;
  public?: true;
  listing: "full" | "search";
  /** Whether it offers `run_read_script` and `run_write_script`. Where the spec says false, no script at `/mcp` reaches it either. */
  scripts?: boolean;
  toolCount: number;
  secrets: Record<string, SecretBinding>;
  /** The Worker variables that its templates read. */
  variables: string[];
  /** Where given, every upstream request must go to one of these; see `hostIsAllowed`. */
  allowedHosts?: string[];
  binding?: ServiceBinding;
  /** One budget for all callers. */
  rateLimit?: RateLimit;
}
