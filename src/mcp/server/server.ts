import {
  type CallToolResult,
  type ListToolsResult,
  ProtocolError,
  ProtocolErrorCode,
  Server,
  type ServerOptions,
} from "@modelcontextprotocol/server";
import { VIEW_INSTRUCTIONS } from "../../discovery/listing/view-arguments.ts";
import { ALL_SERVERS } from "../../catalog/server.ts";
import type { RequestContext } from "../../runtime/core/context.ts";
import { ConfirmationQuestion } from "../../runtime/core/tool-error.ts";
import type { RawFragments } from "../messages/raw-fragments.ts";
import { callTool } from "../tools/call.ts";
import { listTools } from "../tools/list.ts";
import { askToOpen, askUser, takesLink, userOf } from "./elicitation.ts";
import { ProgressReporter } from "./progress.ts";

/** A catalog changes only with a deploy. The list is private because it depends on the caller. */
const CACHE_HINT = { ttlMs: 300_000, cacheScope: "private" } as const;

const OPTIONS: ServerOptions = {
  capabilities: { tools: {} },
  cacheHints: { "tools/list": CACHE_HINT, "server/discover": CACHE_HINT },
};

interface RequestOptions {
  /** For a request that names its own revision. The SDK's HTTP handler sets this by itself. */
  revision?: string;
  fragments?: RawFragments;
  /** The transport can deliver notifications. */
  reportsProgress?: boolean;
}

class RevisionServer extends Server {
  useRevision(revision: string): void {
    this._negotiatedProtocolVersion = revision;
  }
}

/** The SDK's low-level server for one request. It holds no tools, so making one is cheap. */
export function createServer(
  context: RequestContext,
  { revision, fragments, reportsProgress }: RequestOptions,
): Server {
  const { name, title, version, description, instructions } = context.endpoint.info;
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
  const progress = reportsProgress ? new ProgressReporter() : undefined;

  server.setRequestHandler("tools/list", async ({ params }) => {
    // Some clients send an empty cursor for the first page.
    if (params?.cursor)
      throw new ProtocolError(ProtocolErrorCode.InvalidParams, "Invalid cursor: the list has one page.");
    return { tools: await listTools(context, fragments) } as ListToolsResult;
  });

  server.setRequestHandler("tools/call", async ({ params }, handlerContext) => {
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
