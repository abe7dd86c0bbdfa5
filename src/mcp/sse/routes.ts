import { Hono } from "hono";
import { enter } from "../../auth/admit.ts";
import type { Env } from "../../runtime/platform/env.ts";
import { checkOrigin } from "../../auth/guards.ts";
import { HttpError } from "../../runtime/core/http-error.ts";

/** MCP's HTTP+SSE transport, of revision 2024-11-05. */
export const sse = new Hono<{ Bindings: Env }>();

sse.all("/:server/sse", checkOrigin, async (c) => {
  const visit = await enter(c);
  const { method } = visit.request;
  if (method === "GET") return (await import("./stream.ts")).openStream(visit);

  const sessionId = c.req.query("sessionId");
  if (method === "POST" && sessionId !== undefined)
    return (await import("./post.ts")).postMessage(visit, sessionId);
  // A client that tries Streamable HTTP first takes a 405 as its cue to open the stream.
  throw new HttpError(
    405,
    `Method not allowed. Open the stream with GET, then POST to the endpoint that it names. For Streamable HTTP, use /${visit.store.info.name}/mcp.`,
    { headers: { Allow: "GET" } },
  );
});
