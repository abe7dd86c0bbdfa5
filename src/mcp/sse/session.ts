import { DurableObject } from "cloudflare:workers";
import type { ClientCapabilities, RequestId } from "@modelcontextprotocol/server";
import type { ObjectContext } from "../../runtime/core/context.ts";
import { faultEvent, logEvent } from "../../runtime/core/events.ts";
import { errorResponse } from "../../runtime/core/http-error.ts";
import type { Env } from "../../runtime/platform/env.ts";
import { interruptedEvent, type RequestStatus } from "./events.ts";
import { freeSlot, MAX_RUNNING_REQUESTS, type Slot, takeSlot } from "./limits.ts";
import { RequestChannel } from "./channel.ts";
import type { PostedMessage, RequestRunner } from "./runner.ts";

export interface SessionInfo {
  server: string;
  callerId: string;
  maxSessions?: number;
}

export type ReceiveStatus = "accepted" | "unknown" | "duplicate" | "busy";

/** How long after a restart the stream's Worker is given to connect again. */
const RECONNECT_MS = 3000;
/** How often to look for a stream that ended without closing its socket. */
const SWEEP_MS = 600_000;

/**
 * The relay between a session's POSTs and the Worker that holds its stream. It hibernates unless a
 * request is running.
 *
 * Stored, until the stream closes: `opening` holds a `SessionInfo`, `capabilities` holds what the client
 * declared of elicitation, and `slot` holds a `Slot`. No message, header or key is ever stored.
 */
export class SseSession extends DurableObject<Env> {
  readonly #rows = this.ctx.storage.kv;
  readonly #context = { env: this.env, onEvent: logEvent };
  readonly #running = new Map<RequestId, RequestChannel>();
  readonly #connected = Promise.withResolvers<void>();

  /** Connects the stream's Worker, which gives `opening` the first time and not after a restart. */
  override async fetch(request: Request): Promise<Response> {
    const info = new URL(request.url).searchParams.get("opening");
    try {
      if (info && !this.#rows.get("opening")) await this.#open(JSON.parse(info) as SessionInfo);
    } catch (error) {
      return errorResponse(error, this.#context);
    }
    if (!this.#rows.get("opening")) return new Response(null, { status: 404 });

    for (const stale of this.ctx.getWebSockets()) stale.close();
    const { 0: theirs, 1: ours } = new WebSocketPair();
    this.ctx.acceptWebSocket(ours);
    this.#connected.resolve();
    return new Response(null, { status: 101, webSocket: theirs });
  }

  async receive(post: PostedMessage): Promise<ReceiveStatus> {
    const info = this.#rows.get<SessionInfo>("opening");
    if (info?.callerId !== post.caller.id || info.server !== post.server) return "unknown";
    if (!this.#socket && !(await this.#reconnects())) return "unknown";

    const { route, text } = post;
    if (route.kind === "cancellation") this.#running.get(route.id)?.close();
    if (route.kind === "reply")
      for (const channel of this.#running.values()) channel.offerReply(route.id, text);
    if (route.kind !== "request") return "accepted";

    if (this.#running.has(route.id)) return "duplicate";
    if (this.#running.size >= MAX_RUNNING_REQUESTS) return "busy";
    if (route.declares?.elicitation) this.#rows.put("capabilities", route.declares);
    else if (route.declares) this.#rows.delete("capabilities");
    this.ctx.waitUntil(this.#run(route.id, post));
    return "accepted";
  }

  override async webSocketClose(socket: WebSocket): Promise<void> {
    if (!this.#socket || this.#socket === socket) await this.#end();
  }

  override webSocketError(socket: WebSocket): Promise<void> {
    return this.webSocketClose(socket);
  }

  override async alarm(): Promise<void> {
    if (this.#socket || (await this.#reconnects())) await this.ctx.storage.setAlarm(Date.now() + SWEEP_MS);
    else await this.#end();
  }

  get #socket(): WebSocket | undefined {
    return this.ctx.getWebSockets().find(({ readyState }) => readyState === WebSocket.OPEN);
  }

  async #open(info: SessionInfo): Promise<void> {
    const { callerId, maxSessions } = info;
    if (maxSessions) this.#rows.put("slot", await takeSlot(this.#context, callerId, maxSessions));
    this.#rows.put("opening", info);
    await this.ctx.storage.setAlarm(Date.now() + SWEEP_MS);
  }

  async #reconnects(): Promise<boolean> {
    await Promise.race([this.#connected.promise, scheduler.wait(RECONNECT_MS)]);
    return this.#socket !== undefined;
  }

  async #run(id: RequestId, post: PostedMessage): Promise<void> {
    const emit = (event: Uint8Array) => this.#socket?.send(event);
    const report = (status: RequestStatus) => this.#socket?.send(JSON.stringify(status));
    const { SseRunner: runner } = this.ctx.exports as { SseRunner: RequestRunner };
    const channel = new RequestChannel(emit);
    this.#running.set(id, channel);
    report({ started: id });
    try {
      const answer = await runner.run(
        post,
        this.#rows.get<ClientCapabilities>("capabilities") ?? {},
        channel,
      );
      if (answer) emit(answer);
    } catch (error) {
      logEvent(faultEvent(error));
      emit(interruptedEvent(id));
    } finally {
      channel.close();
      this.#running.delete(id);
      report({ ended: id });
    }
  }

  async #end(): Promise<void> {
    this.#rows.delete("opening");
    for (const channel of this.#running.values()) channel.close();
    for (const socket of this.ctx.getWebSockets()) socket.close();
    const slot = this.#rows.get<Slot>("slot");
    if (slot && !(await freeSlot(this.#context, slot)))
      return this.ctx.storage.setAlarm(Date.now() + RECONNECT_MS);
    await this.ctx.storage.deleteAll();
  }
}

export const sessionNamed = ({ env }: ObjectContext, sessionId: string): DurableObjectStub<SseSession> =>
  (env.SESSIONS as unknown as DurableObjectNamespace<SseSession>).getByName(sessionId);
