import { setTimeout as sleep } from "node:timers/promises";
import { valueAt } from "../../../compiler/source/source.ts";
import { isObject } from "../../../formats/json/objects.ts";
import { postMessage } from "../../client/http.ts";
import { eventsOf } from "./lines.ts";
import { OpenCalls } from "./open-calls.ts";
import { Session, type Target } from "./session.ts";

const REVISION = "io.modelcontextprotocol/protocolVersion";
const PARSE_ERROR = -32700;
const INVALID_REQUEST = -32600;
const INTERNAL_ERROR = -32603;
const POLL_MS = 20;

/** A name that a header cannot carry as it is goes in Base64 (MCP 2026-07-28, Streamable HTTP). */
const headerValue = (name: string): string =>
  /^(?!=\?)[!-~]+$/.test(name) ? name : `=?base64?${Buffer.from(name).toString("base64")}?=`;

function headersFor({ method, params }: Record<string, unknown>, revision: string): Record<string, string> {
  const name = valueAt(params, ["name"]);
  return {
    "mcp-protocol-version": revision,
    "mcp-method": String(method),
    ...(typeof name === "string" && { "mcp-name": headerValue(name) }),
  };
}

/**
 * Carries a client's messages to the Worker, and its answers back. Both travel as the text that they came as, so
 * no number is rounded. The SDK's transports would parse them.
 */
export class Relay {
  readonly openCalls = new OpenCalls();
  readonly #target: Target;
  readonly #write: (line: string) => void;
  readonly #closed = new AbortController();
  readonly #session: Session;
  /** The requests that await an answer, by id. Aborting one that has its own connection cancels it. */
  readonly #running = new Map<unknown, AbortController | undefined>();

  constructor(target: Target, write: (line: string) => void) {
    this.#target = target;
    this.#write = write;
    this.#session = new Session(target, (text) => this.#answer(text), this.#closed.signal);
  }

  async receive(text: string): Promise<void> {
    let message: unknown;
    try {
      message = JSON.parse(text);
    } catch {
      return this.#fail(null, PARSE_ERROR, "Parse error: each line must be one JSON-RPC message.");
    }
    this.openCalls.observe(message);
    // Only Streamable HTTP takes the batches of 2025-03-26.
    if (Array.isArray(message)) return this.#exchange(Symbol("batch"), text, {});
    if (!isObject(message)) return this.#fail(null, INVALID_REQUEST, "Invalid request: not a JSON object.");

    const { id, method, params } = message;
    const isRequest = method !== undefined && id !== undefined;
    const revision = valueAt(params, ["_meta", REVISION]);
    if (isRequest && typeof revision === "string")
      return this.#exchange(id, text, headersFor(message, revision));
    if (method === "notifications/cancelled") {
      const cancelled = valueAt(params, ["requestId"]);
      const connection = this.#running.get(cancelled);
      if (!this.#running.delete(cancelled)) return;
      if (connection) return connection.abort();
    }

    if (isRequest) this.#running.set(id, undefined);
    await this.#session.send(text, method === "initialize" ? message : undefined).catch((error: Error) => {
      if (isRequest) this.#fail(id, INTERNAL_ERROR, error.message);
      else console.error(error.message);
    });
  }

  /** Gives running requests up to `graceMs` to be answered. */
  async close(graceMs: number): Promise<void> {
    const deadline = Date.now() + graceMs;
    while (this.#running.size > 0 && Date.now() < deadline) await sleep(POLL_MS);
    for (const connection of [this.#closed, ...this.#running.values()]) connection?.abort();
  }

  /** One request on a connection of its own. */
  async #exchange(id: unknown, text: string, headers: Record<string, string>): Promise<void> {
    const connection = new AbortController();
    const { signal } = connection;
    const replyTo = typeof id === "symbol" ? null : id;
    this.#running.set(id, connection);
    try {
      const { url, headers: shared } = this.#target;
      const response = await postMessage(`${url}/mcp`, text, { ...shared, ...headers }, signal);
      if (response.headers.get("content-type")?.startsWith("text/event-stream")) {
        for await (const event of eventsOf(response)) this.#answer(event);
      } else if (response.ok) {
        const answer = (await response.text()).trim();
        if (answer) this.#answer(answer);
      } else {
        // The Worker refuses some requests before it has read their id.
        const { error } = (await response.json()) as { error: object };
        this.#answer(
          JSON.stringify({ jsonrpc: "2.0", id: replyTo, error: { code: INTERNAL_ERROR, ...error } }),
        );
      }
    } catch (error) {
      const advice = "If this was a write, check before you try again.";
      if (!signal.aborted)
        this.#fail(
          replyTo,
          INTERNAL_ERROR,
          `The Worker did not answer (${(error as Error).message}). ${advice}`,
        );
    } finally {
      if (this.#running.get(id) === connection) this.#running.delete(id);
    }
  }

  #answer(text: string): void {
    const message = JSON.parse(text) as Record<string, unknown>;
    if (message.method === undefined) this.#running.delete(message.id);
    this.openCalls.observe(message);
    this.#write(text);
  }

  #fail(id: unknown, code: number, message: string): void {
    this.#answer(JSON.stringify({ jsonrpc: "2.0", id, error: { code, message } }));
  }
}
