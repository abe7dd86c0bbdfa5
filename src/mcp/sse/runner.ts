import type { ClientCapabilities, JSONRPCRequest, RequestId } from "@modelcontextprotocol/server";
import { parseExact } from "../../formats/json/exact.ts";
import type { Caller } from "../../runtime/core/caller.ts";
import type { WorkerContext } from "../../runtime/core/context.ts";
import { endpointOf } from "../../runtime/core/endpoint.ts";
import type { RequestChannel } from "./channel.ts";

/** An authenticated POST, as plain data. It passes through the session and is never stored. */
export interface PostedMessage {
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
export interface RequestRunner {
  /** Gives the event that answers the request, or nothing if it was cancelled. */
  run(
    post: PostedMessage,
    capabilities: ClientCapabilities,
    channel: RequestChannel,
  ): Promise<Uint8Array | undefined>;
}

export async function runRequest(
  context: WorkerContext,
  ...[post, capabilities, channel]: Parameters<RequestRunner["run"]>
) {
  const server = context.catalog.servers.get(post.server);
  if (!server) throw new Error("A deploy removed the server.");
  const { exchange } = await import("./exchange.ts");
  const admitted = { ...context, endpoint: endpointOf(server), caller: post.caller };
  return exchange(admitted, parseExact(post.text) as JSONRPCRequest, capabilities, channel);
}
