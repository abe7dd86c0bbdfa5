import { serve } from "./app.ts";
import { admit } from "./auth/admit.ts";
import { entrypointsFor } from "./entrypoints.ts";
import { warmUp } from "./mcp/warm-up/warm-up.ts";
import type { Input } from "./runtime/core/call.ts";
import { Catalog, type CatalogSource } from "./runtime/core/catalog.ts";
import type { Fetch, WorkerContext } from "./runtime/core/context.ts";
import { faultEvent, logEvent, type PosternEvent } from "./runtime/core/events.ts";
import type { Hooks } from "./runtime/core/hooks.ts";
import { HttpError } from "./runtime/core/http-error.ts";
import { ToolError } from "./runtime/core/tool-error.ts";
import type { ToolResult } from "./runtime/core/tool-result.ts";
import { invoke } from "./runtime/invoke.ts";
import type { Env } from "./runtime/platform/env.ts";

export interface PosternOptions {
  /** What `postern build` made of the project. */
  catalog: CatalogSource;
  /** Where the routes are mounted, such as `/agents`. */
  basePath?: string;
  /** Sends requests to the APIs, in place of the global `fetch`. It must not follow redirects. */
  fetch?: Fetch;
  hooks?: Hooks;
  /** Takes every event in place of the log. A promise is waited for after the response. */
  onEvent?: (event: PosternEvent, env: Env) => void | Promise<unknown>;
}

type Lifetime = Pick<ExecutionContext, "waitUntil">;

export interface Postern extends ReturnType<typeof entrypointsFor> {
  fetch(request: Request, env: object, ctx: Lifetime): Response | Promise<Response>;
  /** Calls a tool as whoever `request` is from, under the same rules as a call over MCP. */
  invoke(
    from: { request: Request; env: object; ctx: Lifetime },
    server: string,
    tool: string,
    input?: Input,
  ): Promise<ToolResult | ToolError>;
}

/** A Worker's handler, with the classes that the Worker must export beside it. */
export function createPostern(options: PosternOptions): Postern {
  const catalog = new Catalog(options.catalog);
  const { hooks = {}, fetch: send = fetch, onEvent } = options;
  const basePath = checkedBasePath(options.basePath);
  const fetchUpstream: Fetch = (url, init) => send(url, init);

  function contextOf(request: Request, bindings: object, ctx: Lifetime): WorkerContext {
    const env = bindings as Env;
    const waitUntil = (work: Promise<unknown>) => ctx.waitUntil(work);
    // A listener that fails must not change how a call ended.
    const report = (event: PosternEvent) =>
      waitUntil((async () => onEvent?.(event, env))().catch((error) => logEvent(faultEvent(error))));
    return {
      catalog,
      basePath,
      hooks,
      fetch: fetchUpstream,
      onEvent: onEvent ? report : logEvent,
      env,
      request,
      waitUntil,
    };
  }

  warmUp(catalog, serve).catch((error) => logEvent(faultEvent(error)));

  return {
    ...entrypointsFor(catalog, contextOf),
    fetch: (request, env, ctx) => serve(contextOf(request, env, ctx)),
    async invoke({ request, env, ctx }, server, tool, input = {}) {
      try {
        return await invoke(await admit(contextOf(request, env, ctx), server), tool, input);
      } catch (error) {
        if (!(error instanceof HttpError)) throw error;
        return new ToolError(error.status >= 500 ? "unavailable" : "refused", error.message);
      }
    },
  };
}

function checkedBasePath(written = ""): string {
  if (/^(?:\/[\w~-][\w.~-]*)*\/?$/.test(written)) return written.replace(/\/$/, "");
  throw new TypeError(`basePath must be a plain path such as "/agents", and is ${JSON.stringify(written)}.`);
}
