import {
  type ClientCapabilities,
  type JSONRPCRequest,
  LATEST_PROTOCOL_VERSION,
  type RequestId,
} from "@modelcontextprotocol/server";
import type { RequestContext } from "../../runtime/core/context.ts";
import { messageEvent } from "../messages/event-stream.ts";
import { Dispatcher, type Outgoing, sharedDispatcher } from "../server/dispatcher.ts";
import type { RequestChannel } from "./channel.ts";

/** Gives the event that answers a request, or nothing if it was cancelled. */
export async function exchange(
  context: RequestContext,
  request: JSONRPCRequest,
  capabilities: ClientCapabilities,
  channel: RequestChannel,
): Promise<Uint8Array | undefined> {
  // A server that is told of one client must serve no other.
  const isOwn = capabilities.elicitation || request.method === "initialize";
  const dispatcher = isOwn ? new Dispatcher(context.endpoint) : sharedDispatcher(context.endpoint);
  if (capabilities.elicitation) await dispatcher.dispatch(context, initializeWith(capabilities)).answering;

  const relay = new Relay(dispatcher, channel);
  const { answering, cancel } = dispatcher.dispatch(context, request, relay.send);
  const answer = await Promise.race([answering, relay.listen()]).finally(cancel);
  await relay.flush();
  return answer ? messageEvent(answer) : undefined;
}

/** The SDK learns what a client can do from `initialize` alone. */
const initializeWith = (capabilities: ClientCapabilities): JSONRPCRequest => ({
  jsonrpc: "2.0",
  id: 0,
  method: "initialize",
  params: { protocolVersion: LATEST_PROTOCOL_VERSION, capabilities, clientInfo: { name: "", version: "" } },
});

/** Passes the server's notifications and questions to the session, and the user's replies back. */
class Relay {
  readonly #dispatcher: Dispatcher;
  readonly #channel: RequestChannel;
  /** Every server counts its questions from 0, so on the shared stream each gets a unique alias. */
  #question?: { id: RequestId; alias: string };
  #lastSent?: Promise<void>;

  constructor(dispatcher: Dispatcher, channel: RequestChannel) {
    this.#dispatcher = dispatcher;
    this.#channel = channel;
  }

  readonly send = (message: Outgoing): Promise<void> => (this.#lastSent = this.#send(message));

  /** Hands the user's replies to the server, until the request is cancelled or the session ends. */
  async listen(): Promise<undefined> {
    for (let text; (text = await this.#channel.next()) !== undefined;) {
      const reply = { ...JSON.parse(text), id: this.#question?.id };
      this.#question = undefined;
      this.#dispatcher.deliver(reply);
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
