import { Hono } from "hono";
import { admit } from "../../auth/admit.ts";
import { checkOrigin } from "../../auth/guards.ts";
import type { RouterEnv } from "../../runtime/core/context.ts";
import { HttpError } from "../../runtime/core/http-error.ts";

/** MCP's HTTP+SSE transport, of revision 2024-11-05. */
export const sse = new Hono<RouterEnv>();

sse.all("/:server/sse", checkOrigin, async (c) => {
  const context = await admit(c.env.context, c.req.param("server"));
  const { method } = context.request;
  if (method === "GET") return (await import("./stream.ts")).openStream(context);

  const sessionId = c.req.query("sessionId");
  if (method === "POST" && sessionId !== undefined)
    return (await import("./post.ts")).postMessage(context, sessionId);
  // A client that tries Streamable HTTP first takes a 405 as its cue to open the stream.
  throw new HttpError(
    405,
    `Method not allowed. Open the stream with GET, then POST to the endpoint that it names. For Streamable HTTP, use /${context.endpoint.info.name}/mcp.`,
    { headers: { Allow: "GET" } },
  );
});
