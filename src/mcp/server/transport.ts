import type { JSONRPCMessage, JSONRPCRequest, Transport } from "@modelcontextprotocol/server";

/** A notification or a question that the server sends while it works on a request. */
export type Outgoing = Extract<JSONRPCMessage, { method: string }>;

/** Carries one request at a time to the SDK's server, for every revision and for SSE. It knows no HTTP. */
export class RequestTransport implements Transport {
  onmessage?: Transport["onmessage"];
  onclose?: () => void;
  /** Without it, such messages are dropped. */
  onOutgoing?: (message: Outgoing) => void | Promise<void>;
  #resolve?: (answer?: JSONRPCMessage) => void;

  /** False right after `serve` if the server refused the request without running a handler. */
  get isServing(): boolean {
    return this.#resolve !== undefined;
  }

  /** The server's answer, or undefined if the transport is closed first. */
  serve(request: JSONRPCRequest): Promise<JSONRPCMessage | undefined> {
    return new Promise((resolve) => {
      this.#resolve = resolve;
      this.onmessage?.(request);
    });
  }

  async start(): Promise<void> {}

  async send(message: JSONRPCMessage): Promise<void> {
    if ("method" in message) return this.onOutgoing?.(message);
    this.#finish(message);
  }

  /** The SDK then aborts whatever is still running. */
  async close(): Promise<void> {
    this.#finish();
    this.onclose?.();
  }

  #finish(answer?: JSONRPCMessage): void {
    this.#resolve?.(answer);
    this.#resolve = undefined;
  }
}
