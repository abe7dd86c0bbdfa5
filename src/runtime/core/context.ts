import type { Env } from "../platform/env.ts";
import type { Caller } from "./caller.ts";
import type { Catalog } from "./catalog.ts";
import type { Endpoint } from "./endpoint.ts";
import type { OnEvent } from "./events.ts";
import type { Hooks } from "./hooks.ts";

export type Fetch = (url: string, init: RequestInit) => Promise<Response>;

/** What `createPostern` was given, and what Cloudflare gave for one request. */
export interface WorkerContext {
  catalog: Catalog;
  /** Where the routes are mounted: empty, or such as `/agents`. */
  basePath: string;
  /** Sends requests to the APIs. */
  fetch: Fetch;
  hooks: Hooks;
  onEvent: OnEvent;
  env: Env;
  request: Request;
  waitUntil(work: Promise<unknown>): void;
  /** Set at start-up, where workerd allows neither timers nor random values. */
  isWarmUp?: true;
}

/** One request, once it is known who is calling and at which endpoint. */
export interface RequestContext extends WorkerContext {
  endpoint: Endpoint;
  caller: Caller;
}

/** The context that a call was made in, without the call's own options. */
export function contextOf({
  catalog,
  basePath,
  fetch,
  hooks,
  onEvent,
  env,
  request,
  waitUntil,
  endpoint,
  caller,
}: RequestContext): RequestContext {
  return { catalog, basePath, fetch, hooks, onEvent, env, request, waitUntil, endpoint, caller };
}

/** All that it takes to reach a Durable Object. */
export type ObjectContext = Pick<WorkerContext, "env" | "onEvent" | "isWarmUp">;

/** How a router is handed the context. */
export interface RouterEnv {
  Bindings: { context: WorkerContext };
}

/** The absolute URL of one of our own routes. */
export const urlOf = ({ basePath, request }: WorkerContext, route: string): string =>
  new URL(request.url).origin + basePath + route;

/** RFC 8414 and 9728 put these before a URL's path, and so before the base path. */
const WELL_KNOWN = /^\/\.well-known\/[\w-]+/;

/** Which of our routes a URL's path names, if it is below the base path. */
export function routeOf({ basePath }: WorkerContext, path: string): string | undefined {
  if (basePath === "") return path;
  const prefix = WELL_KNOWN.exec(path)?.[0] ?? "";
  const rest = path.slice(prefix.length);
  return `${rest}/`.startsWith(`${basePath}/`) ? prefix + rest.slice(basePath.length) || "/" : undefined;
}
