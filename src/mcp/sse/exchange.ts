import {
  type ClientCapabilities,
  type JSONRPCMessage,
  type JSONRPCRequest,
  LATEST_PROTOCOL_VERSION,
  type RequestId,
  type Transport,
} from "@modelcontextprotocol/server";
import type { RequestContext } from "../../runtime/core/context.ts";
import { createServer } from "../server/server.ts";
import { messageEvent } from "./events.ts";
import type { Line } from "./line.ts";

/** Serves one request with a server of its own. Gives the answer's event, or nothing if it was cancelled. */
export async function exchange(
  context: RequestContext,
  request: JSONRPCRequest,
  capabilities: ClientCapabilities,
  line: Line,
): Promise<Uint8Array | undefined> {
  const transport = new LineTransport(line);
  await createServer(context).connect(transport);
  try {
    if (capabilities.elicitation) await transport.serve(initializeWith(capabilities));
    const answer = await Promise.race([transport.serve(request), transport.listen()]);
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

class LineTransport implements Transport {
  onmessage?: Transport["onmessage"];
  onclose?: () => void;
  readonly #line: Line;
  #answer = (_message: JSONRPCMessage) => {};
  /** Every server counts its questions from 0, so on the shared stream each goes by an alias. */
  #question?: { id: RequestId; alias: string };

  constructor(line: Line) {
    this.#line = line;
  }

  async start(): Promise<void> {}

  serve(request: JSONRPCRequest): Promise<JSONRPCMessage> {
    return new Promise((resolve) => {
      this.#answer = resolve;
      this.onmessage?.(request);
    });
  }

  /** Hands the user's replies to the server, until the request is cancelled or the session ends. */
  async listen(): Promise<undefined> {
    for (let text; (text = await this.#line.next()) !== undefined;) {
      const reply = { ...JSON.parse(text), id: this.#question?.id };
      this.#question = undefined;
      this.onmessage?.(reply);
    }
    await this.#withdrawQuestion();
  }

  async send(message: JSONRPCMessage): Promise<void> {
    if (!("method" in message)) return this.#answer(message);
    if (message.method === "notifications/cancelled") return this.#withdrawQuestion();
    if (!("id" in message)) return this.#line.send(messageEvent(message));
    const alias = crypto.randomUUID();
    this.#question = { id: message.id, alias };
    return this.#line.send(messageEvent({ ...message, id: alias }), alias);
  }

  /** The SDK then aborts whatever is still running. */
  async close(): Promise<void> {
    this.onclose?.();
  }

  async #withdrawQuestion(): Promise<void> {
    if (!this.#question) return;
    const params = { requestId: this.#question.alias };
    this.#question = undefined;
    return this.#line.send(messageEvent({ jsonrpc: "2.0", method: "notifications/cancelled", params }));
  }
}
