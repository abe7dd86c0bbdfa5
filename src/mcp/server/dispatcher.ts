import type {
  JSONRPCMessage,
  JSONRPCRequest,
  RequestId,
  Server,
  Transport,
} from "@modelcontextprotocol/server";
import type { ServerCatalog } from "../../runtime/core/catalog.ts";
import type { RequestContext } from "../../runtime/core/context.ts";
import type { Endpoint } from "../../runtime/core/endpoint.ts";
import { memoized } from "../../runtime/platform/memoized.ts";
import { RawFragments } from "../messages/raw-fragments.ts";
import { ProgressReporter } from "./progress.ts";
import { createServer, type RequestScope } from "./server.ts";

/** A notification or a question that the server sends while it works on a request. */
export type Outgoing = Extract<JSONRPCMessage, { method: string }>;
export type OnOutgoing = (message: Outgoing) => void | Promise<void>;

export interface Dispatched {
  /** The answer's JSON, or undefined once it is cancelled. */
  answering: Promise<string | undefined>;
  /** The server answered with an error at once, and ran no handler. */
  wasRefused: boolean;
  cancel(): void;
}

interface Pending extends RequestScope {
  onOutgoing?: OnOutgoing;
  finish(answer?: JSONRPCMessage): void;
}

/**
 * The way into an SDK server, for every revision and for SSE. It knows no HTTP. Clients choose their ids, and
 * two may choose the same, so inside the server each request goes by a number of ours.
 */
export class Dispatcher {
  readonly #server: Server;
  readonly #pending = new Map<RequestId | undefined, Pending>();
  #lastId = 0;

  readonly #transport: Transport = {
    start: async () => {},
    close: async () => {},
    send: async (message, options) => {
      if ("method" in message) return this.#pending.get(options?.relatedRequestId)?.onOutgoing?.(message);
      this.#pending.get(message.id)?.finish(message);
    },
  };

  constructor({ info }: Endpoint, revision?: string) {
    this.#server = createServer(info, (id) => this.#pending.get(id), revision);
    // It is connected before this returns. Waiting would tie later requests to the one that made it.
    void this.#server.connect(this.#transport);
  }

  /** `request` must be a valid JSON-RPC request. Without `onOutgoing`, no progress is reported. */
  dispatch(context: RequestContext, request: JSONRPCRequest, onOutgoing?: OnOutgoing): Dispatched {
    const id = ++this.#lastId;
    const { promise, resolve } = Promise.withResolvers<JSONRPCMessage | undefined>();
    const fragments = new RawFragments();
    const finish = (answer?: JSONRPCMessage) => {
      this.#pending.delete(id);
      resolve(answer);
    };
    const answering = promise.then(
      (answer) => answer && fragments.into(JSON.stringify({ ...answer, id: request.id })),
    );
    const progress = onOutgoing && new ProgressReporter();
    this.#pending.set(id, { context, fragments, progress, onOutgoing, finish });

    // `onmessage` would parse the message three more times, only to learn that it is a request.
    this.#server["_onrequest"]({ ...request, id });
    const cancel = () => {
      if (!this.#pending.has(id)) return;
      this.deliver({ jsonrpc: "2.0", method: "notifications/cancelled", params: { requestId: id } });
      // After the server's own microtask, which starts the handler: a cancelled call is logged too.
      queueMicrotask(finish);
    };
    return { answering, wasRefused: !this.#pending.has(id), cancel };
  }

  get pendingCount(): number {
    return this.#pending.size;
  }

  /** Takes a notification, or a client's reply to a question. */
  deliver(message: JSONRPCMessage): void {
    this.#transport.onmessage?.(message);
  }
}

/** A request that the runtime kills stays pending for good. Replacing the dispatcher lets such requests be collected. */
const MOST_PENDING = 32;

const dispatchersOf = memoized<ServerCatalog, Record<string, Dispatcher>>(() => ({}));

/** One for all of an endpoint's callers. It must not be given `initialize`, which its server would remember. */
export function sharedDispatcher(endpoint: Endpoint, revision?: string): Dispatcher {
  const byRevision = dispatchersOf(endpoint.own);
  const key = revision ?? "earlier";
  const current = byRevision[key];
  if (current && current.pendingCount < MOST_PENDING) return current;
  return (byRevision[key] = new Dispatcher(endpoint, revision));
}
