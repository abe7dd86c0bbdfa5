import { WorkerEntrypoint } from "cloudflare:workers";
import type { ClientCapabilities, JSONRPCRequest, RequestId } from "@modelcontextprotocol/server";
import type { Caller } from "../../runtime/core/caller.ts";
import type { RequestContext } from "../../runtime/core/call.ts";
import type { Env } from "../../runtime/platform/env.ts";
import { parseExact } from "../../formats/json/exact.ts";
import { stores } from "../../runtime/core/catalog.ts";
import type { Line } from "./line.ts";

/** An authenticated POST, as plain data. It passes through the session and is never stored. */
export interface Post {
  server: string;
  caller: Caller;
  url: string;
  headers: [string, string][];
  /** The message, as text so that no number is rounded. */
  text: string;
  /** What the session needs to know of the message in order to route it. */
  route:
    | { kind: "request"; id: RequestId; declares?: ClientCapabilities }
    | { kind: "reply" | "cancellation"; id: RequestId }
    | { kind: "other" };
}

/**
 * Runs each request in a Worker invocation of its own, which lasts while the session waits for it.
 * The POST's invocation ends 30 seconds after its 202, too soon for a slow API or a question to the user,
 * and the stream's would share one request's CPU time and subrequests among all of its calls.
 */
export class SseRunner extends WorkerEntrypoint<Env> {
  /** Gives the event that answers the request, or nothing if it was cancelled. */
  async run(post: Post, capabilities: ClientCapabilities, line: Line): Promise<Uint8Array | undefined> {
    const { server, caller, url, headers, text } = post;
    const store = stores.get(server);
    if (!store) throw new Error("A deploy removed the server.");
    const context: RequestContext = {
      store,
      caller,
      env: this.env,
      request: new Request(url, { method: "POST", headers }),
      waitUntil: (work) => this.ctx.waitUntil(work),
    };
    const { exchange } = await import("./exchange.ts");
    return exchange(context, parseExact(text) as JSONRPCRequest, capabilities, line);
  }
}
