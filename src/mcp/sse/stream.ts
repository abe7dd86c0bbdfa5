import type { RequestId } from "@modelcontextprotocol/server";
import { ifInForce } from "../../auth/callers/in-force.ts";
import { askObjectWithRetry } from "../../runtime/core/ask-object.ts";
import type { RequestContext } from "../../runtime/core/context.ts";
import { HttpError } from "../../runtime/core/http-error.ts";
import { randomId } from "../../runtime/platform/random-id.ts";
import { EventStream, serverSentEvent } from "../messages/event-stream.ts";
import { interruptedEvent, type RequestStatus } from "./events.ts";
import { idleMsIn, MAX_SESSION_MS, maxSessionsOf } from "./limits.ts";
import { type SessionInfo, sessionNamed } from "./session.ts";

const KEEP_ALIVE_MS = 15_000;
/** On a laptop, workerd learns that a client has left only by writing to it. */
const LOCAL_KEEP_ALIVE_MS = 500;
/** Asking whether the key is still valid costs a Durable Object request. POSTs are checked regardless. */
const TICKS_PER_KEY_CHECK = 8;

/** Opens a session. The Worker holds its stream, because an object that held it could never hibernate. */
export async function openStream(context: RequestContext): Promise<Response> {
  const { endpoint, caller } = context;
  const server = endpoint.info.name;
  const idleMs = idleMsIn(context);
  const sessionId = randomId();
  const info: SessionInfo = { server, callerId: caller.id, maxSessions: maxSessionsOf(context) };

  const response = await connect(context, sessionId, info);
  if (!response) throw new HttpError(503, "The session could not be opened. Try again shortly.");
  if (!response.webSocket) return new Response(response.body, response);

  const { events } = new OpenSession(context, sessionId, idleMs, response.webSocket);
  events.write(serverSentEvent("endpoint", `${context.basePath}/${server}/sse?sessionId=${sessionId}`));
  return events.toResponse();
}

function connect(
  context: RequestContext,
  sessionId: string,
  info?: SessionInfo,
): Promise<Response | undefined> {
  const query = new URLSearchParams(info && { opening: JSON.stringify(info) });
  return askObjectWithRetry(context, () =>
    sessionNamed(context, sessionId).fetch(`https://session/?${query}`, {
      headers: { Upgrade: "websocket" },
    }),
  );
}

/** Copies events from the session's socket to the client, and decides when the session is over. */
class OpenSession {
  readonly events = new EventStream(() => this.#close());
  readonly #context: RequestContext;
  readonly #sessionId: string;
  readonly #unanswered = new Set<RequestId>();
  readonly #openedAt = Date.now();
  readonly #timer: number;
  #socket?: WebSocket;
  #activeAt = Date.now();
  #ticks = 0;
  #isClosed = false;

  constructor(context: RequestContext, sessionId: string, idleMs: number, socket: WebSocket) {
    this.#context = context;
    this.#sessionId = sessionId;
    const keepAliveMs = context.env.POSTERN_LOCAL ? LOCAL_KEEP_ALIVE_MS : KEEP_ALIVE_MS;
    this.#timer = setInterval(() => void this.#tick(idleMs), keepAliveMs);
    this.#listen(socket);
    context.request.signal.addEventListener("abort", () => this.#close());
  }

  #listen(socket: WebSocket): void {
    this.#socket = socket;
    socket.binaryType = "arraybuffer";
    socket.accept();
    socket.addEventListener("message", ({ data }) => this.#relay(data as string | ArrayBuffer));
    socket.addEventListener("close", () => void this.#reconnect(socket));
    socket.addEventListener("error", () => void this.#reconnect(socket));
    if (this.#isClosed) socket.close();
  }

  #relay(frame: string | ArrayBuffer): void {
    if (this.#isClosed) return;
    this.#activeAt = Date.now();
    if (typeof frame !== "string") return this.events.write(new Uint8Array(frame));
    const status = JSON.parse(frame) as RequestStatus;
    if ("started" in status) this.#unanswered.add(status.started);
    else this.#unanswered.delete(status.ended);
  }

  /** The object restarted. Its running requests are lost, but the session goes on. */
  async #reconnect(lost: WebSocket): Promise<void> {
    if (this.#isClosed || lost !== this.#socket) return;
    this.#socket = undefined;
    this.#failUnanswered();
    const socket = (await connect(this.#context, this.#sessionId))?.webSocket;
    if (socket) this.#listen(socket);
    else this.#close();
  }

  async #tick(idleMs: number): Promise<void> {
    const now = Date.now();
    const isIdle = this.#unanswered.size === 0 && now - this.#activeAt >= idleMs;
    if (isIdle || now - this.#openedAt >= MAX_SESSION_MS) return this.#close();
    this.events.keepAlive();

    if (++this.#ticks % TICKS_PER_KEY_CHECK !== 0) return;
    if (!(await ifInForce(this.#context, this.#context.caller).catch(() => undefined))) this.#close();
  }

  #failUnanswered(): void {
    for (const id of this.#unanswered) this.events.write(interruptedEvent(id));
    this.#unanswered.clear();
  }

  #close(): void {
    if (this.#isClosed) return;
    this.#isClosed = true;
    clearInterval(this.#timer);
    this.#failUnanswered();
    this.events.close();
    this.#socket?.close();
  }
}
