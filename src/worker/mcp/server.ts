import {
  type CallToolResult,
  type ListToolsResult,
  ProtocolError,
  ProtocolErrorCode,
  Server,
} from "@modelcontextprotocol/server";
import type { Visit } from "../call/call.ts";
import { callTool } from "../call/pipeline.ts";
import { askUser, userOf } from "./elicitation.ts";
import { listTools } from "./list.ts";

/** A catalog changes only with a deploy. The list is private because it depends on the caller. */
const CACHE_HINT = { ttlMs: 300_000, cacheScope: "private" } as const;

/** The SDK's low-level server for one caller. It holds no tools, so making one is cheap. */
export function createServer(visit: Visit): Server {
  const { name, title, version, description, instructions } = visit.store.info;
  const server = new Server(
    { name, version, ...(title && { title }), ...(description && { description }) },
    {
      capabilities: { tools: {} },
      instructions,
      cacheHints: { "tools/list": CACHE_HINT, "server/discover": CACHE_HINT },
    },
  );

  server.setRequestHandler("tools/list", async ({ params }) => {
    // Some clients send an empty cursor for the first page.
    if (params?.cursor)
      throw new ProtocolError(ProtocolErrorCode.InvalidParams, "Invalid cursor: the list has one page.");
    return { tools: await listTools(visit) } as ListToolsResult;
  });

  server.setRequestHandler("tools/call", async ({ params }, context) => {
    const { name, arguments: input = {} } = params;
    const answering = callTool(visit, {
      name,
      input,
      signal: context.mcpReq.signal,
      user: userOf(server, context),
    });
    // When a client hangs up, a write goes on, and any call must still release what it holds and be logged.
    visit.waitUntil(answering.catch(() => {}));
    const answer = await answering;
    if ("question" in answer) return askUser(answer);
    const { outputSchema, ...result } = answer;
    return server.projectCallToolResult(result as CallToolResult, outputSchema);
  });

  return server;
}
