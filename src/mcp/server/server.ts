import {
  type CallToolResult,
  type ListToolsResult,
  ProtocolError,
  ProtocolErrorCode,
  type RequestId,
  Server,
  type ServerContext,
  type ServerOptions,
} from "@modelcontextprotocol/server";
import { VIEW_INSTRUCTIONS } from "../../discovery/listing/view-arguments.ts";
import { ALL_SERVERS } from "../../catalog/server.ts";
import type { RequestContext } from "../../runtime/core/context.ts";
import type { Endpoint } from "../../runtime/core/endpoint.ts";
import { ConfirmationQuestion } from "../../runtime/core/tool-error.ts";
import type { RawFragments } from "../messages/raw-fragments.ts";
import { callTool } from "../tools/call.ts";
import { listTools } from "../tools/list.ts";
import { askToOpen, askUser, takesLink, userOf } from "./elicitation.ts";
import type { ProgressReporter } from "./progress.ts";

/** A catalog changes only with a deploy. The list is private because it depends on the caller. */
const CACHE_HINT = { ttlMs: 300_000, cacheScope: "private" } as const;

const OPTIONS: ServerOptions = {
  capabilities: { tools: {} },
  cacheHints: { "tools/list": CACHE_HINT, "server/discover": CACHE_HINT },
};

/** What the handlers need to know of one request. */
export interface RequestScope {
  context: RequestContext;
  fragments?: RawFragments;
  /** Set if the transport can deliver notifications. */
  progress?: ProgressReporter;
}

class RevisionServer extends Server {
  useRevision(revision: string): void {
    this._negotiatedProtocolVersion = revision;
  }
}

/**
 * The SDK's low-level server. It holds no tools and nothing of a caller: `scopeOf` gives what each request is for.
 * `revision` is for requests that name their own. The SDK's HTTP handler sets that by itself.
 */
export function createServer(
  { name, title, version, description, instructions }: Endpoint["info"],
  scopeOf: (id: RequestId) => RequestScope | undefined,
  revision?: string,
): Server {
  const server = new RevisionServer(
    {
      name: name === ALL_SERVERS ? "postern" : name,
      version,
      ...(title && { title }),
      ...(description && { description }),
    },
    {
      ...OPTIONS,
      instructions: instructions ? `${instructions}\n\n${VIEW_INSTRUCTIONS}` : VIEW_INSTRUCTIONS,
    },
  );
  if (revision) server.useRevision(revision);

  function scopeFor({ mcpReq }: ServerContext): RequestScope {
    const scope = scopeOf(mcpReq.id);
    if (!scope) throw new ProtocolError(ProtocolErrorCode.InternalError, "The request was cancelled.");
    return scope;
  }

  server.setRequestHandler("tools/list", async ({ params }, handlerContext) => {
    const { context, fragments } = scopeFor(handlerContext);
    // Some clients send an empty cursor for the first page.
    if (params?.cursor)
      throw new ProtocolError(ProtocolErrorCode.InvalidParams, "Invalid cursor: the list has one page.");
    return { tools: await listTools(context, fragments) } as ListToolsResult;
  });

  server.setRequestHandler("tools/call", async ({ params }, handlerContext) => {
    const { context, progress } = scopeFor(handlerContext);
    const { name, arguments: input = {} } = params;
    const call = { name, input, signal: handlerContext.mcpReq.signal, user: userOf(server, handlerContext) };
    const answering = progress
      ? progress.during(handlerContext, (onProgress) => callTool(context, { ...call, onProgress }))
      : callTool(context, call);
    // When a client hangs up, a write goes on, and any call must still release what it holds and be logged.
    context.waitUntil(answering.catch(() => {}));
    const answer = await answering;
    if (answer instanceof ConfirmationQuestion) return askUser(answer);
    const { outputSchema, connectUrl, ...result } = answer;
    if (connectUrl && takesLink(server, handlerContext)) return askToOpen(connectUrl);
    return server.projectCallToolResult(result as CallToolResult, outputSchema);
  });

  return server;
}
