import {
  type ClientCapabilities,
  type JSONRPCRequest,
  LATEST_PROTOCOL_VERSION,
  type RequestId,
} from "@modelcontextprotocol/server";
import type { RequestContext } from "../../runtime/core/context.ts";
import { messageEvent } from "../messages/event-stream.ts";
import { createServer } from "../server/server.ts";
import { type Outgoing, RequestTransport } from "../server/transport.ts";
import type { RequestChannel } from "./channel.ts";

/** Serves one request with a server of its own. Gives the answer's event, or nothing if it was cancelled. */
export async function exchange(
  context: RequestContext,
  request: JSONRPCRequest,
  capabilities: ClientCapabilities,
  channel: RequestChannel,
): Promise<Uint8Array | undefined> {
  const transport = new RequestTransport();
  const relay = new Relay(transport, channel);
  await createServer(context, { reportsProgress: true }).connect(transport);
  try {
    if (capabilities.elicitation) await transport.serve(initializeWith(capabilities));
    const answer = await Promise.race([transport.serve(request), relay.listen()]);
    await relay.flush();
    return answer ? messageEvent(answer) : undefined;
  } finally {
    await transport.close();
  }
}

/** The SDK learns what a client can do from `initialize` alone. */
const initializeWith = (capabilities: ClientCapabilities): JSONRPCRequest => ({
  jsonrpc: "2.0",
  id: crypto.randomUUID(),
  method: "initialize",
  params: { protocolVersion: LATEST_PROTOCOL_VERSION, capabilities, clientInfo: { name: "", version: "" } },
});

/** Passes the server's notifications and questions to the session, and the user's replies back. */
class Relay {
  readonly #transport: RequestTransport;
  readonly #channel: RequestChannel;
  /** Every server counts its questions from 0, so on the shared stream each gets a unique alias. */
  #question?: { id: RequestId; alias: string };
  #lastSent?: Promise<void>;

  constructor(transport: RequestTransport, channel: RequestChannel) {
    this.#transport = transport;
    this.#channel = channel;
    transport.onOutgoing = (message) => (this.#lastSent = this.#send(message));
  }

  /** Hands the user's replies to the server, until the request is cancelled or the session ends. */
  async listen(): Promise<undefined> {
    for (let text; (text = await this.#channel.next()) !== undefined;) {
      const reply = { ...JSON.parse(text), id: this.#question?.id };
      this.#question = undefined;
      this.#transport.onmessage?.(reply);
    }
    await this.#withdrawQuestion();
  }

  /** The answer travels another way, and must not overtake a notification. */
  async flush(): Promise<void> {
    await this.#lastSent?.catch(() => {});
  }

  async #send(message: Outgoing): Promise<void> {
    if (message.method === "notifications/cancelled") return this.#withdrawQuestion();
    if (!("id" in message)) return this.#channel.send(messageEvent(message));
    const alias = crypto.randomUUID();
    this.#question = { id: message.id, alias };
    return this.#channel.send(messageEvent({ ...message, id: alias }), alias);
  }

  async #withdrawQuestion(): Promise<void> {
    if (!this.#question) return;
    const params = { requestId: this.#question.alias };
    this.#question = undefined;
    return this.#channel.send(messageEvent({ jsonrpc: "2.0", method: "notifications/cancelled", params }));
  }
}
