import type { RequestId } from "@modelcontextprotocol/server";
import { ifInForce } from "../../auth/callers/in-force.ts";
import { askObjectWithRetry } from "../../runtime/core/ask-object.ts";
import type { RequestContext } from "../../runtime/core/context.ts";
import { HttpError } from "../../runtime/core/http-error.ts";
import { randomId } from "../../runtime/platform/random-id.ts";
import { endpointEvent, interruptedEvent, type Progress } from "./events.ts";
import { idleMsIn, MAX_SESSION_MS, maxSessionsOf } from "./limits.ts";
import { Outbox } from "./outbox.ts";
import { type Opening, sessionNamed } from "./session.ts";

const KEEP_ALIVE_MS = 15_000;
/** On a laptop, workerd learns that a client has left only by writing to it. */
const LOCAL_KEEP_ALIVE_MS = 500;
/** Asking whether the key still stands costs a Durable Object request. POSTs are checked regardless. */
const BEATS_PER_KEY_CHECK = 8;

/** Opens a session. The Worker holds its stream, because an object that held it could never hibernate. */
export async function openStream(context: RequestContext): Promise<Response> {
  const { endpoint, caller } = context;
  const server = endpoint.info.name;
  const idleMs = idleMsIn(context);
  const sessionId = randomId();
  const opening: Opening = { server, callerId: caller.id, maxSessions: maxSessionsOf(context) };

  const response = await connect(context, sessionId, opening);
  if (!response) throw new HttpError(503, "The session could not be opened. Try again shortly.");
  if (!response.webSocket) return new Response(response.body, response);

  const { outbox } = new Stream(context, sessionId, idleMs, response.webSocket);
  outbox.write(endpointEvent(`${context.basePath}/${server}/sse?sessionId=${sessionId}`));
  return new Response(outbox.body, {
    headers: {
      "Content-Type": "text/event-stream",
      "Cache-Control": "no-store, no-transform",
      "X-Accel-Buffering": "no",
    },
  });
}

function connect(
  context: RequestContext,
  sessionId: string,
  opening?: Opening,
): Promise<Response | undefined> {
  const query = new URLSearchParams(opening && { opening: JSON.stringify(opening) });
  return askObjectWithRetry(context, () =>
    sessionNamed(context, sessionId).fetch(`https://session/?${query}`, {
      headers: { Upgrade: "websocket" },
    }),
  );
}

/** Copies events from the session's socket to the client, and decides when the session is over. */
class Stream {
  readonly outbox = new Outbox(() => this.#close());
  readonly #context: RequestContext;
  readonly #sessionId: string;
  readonly #unanswered = new Set<RequestId>();
  readonly #openedAt = Date.now();
  readonly #timer: number;
  #socket?: WebSocket;
  #activeAt = Date.now();
  #beats = 0;
  #isClosed = false;

  constructor(context: RequestContext, sessionId: string, idleMs: number, socket: WebSocket) {
    this.#context = context;
    this.#sessionId = sessionId;
    const keepAliveMs = context.env.POSTERN_LOCAL ? LOCAL_KEEP_ALIVE_MS : KEEP_ALIVE_MS;
    this.#timer = setInterval(() => void this.#beat(idleMs), keepAliveMs);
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
    if (typeof frame !== "string") return this.outbox.write(new Uint8Array(frame));
    const progress = JSON.parse(frame) as Progress;
    if ("started" in progress) this.#unanswered.add(progress.started);
    else this.#unanswered.delete(progress.ended);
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

  async #beat(idleMs: number): Promise<void> {
    const now = Date.now();
    const isIdle = this.#unanswered.size === 0 && now - this.#activeAt >= idleMs;
    if (isIdle || now - this.#openedAt >= MAX_SESSION_MS) return this.#close();
    this.outbox.keepAlive();

    if (++this.#beats % BEATS_PER_KEY_CHECK !== 0) return;
    if (!(await ifInForce(this.#context, this.#context.caller).catch(() => undefined))) this.#close();
  }

  #failUnanswered(): void {
    for (const id of this.#unanswered) this.outbox.write(interruptedEvent(id));
    this.#unanswered.clear();
  }

  #close(): void {
    if (this.#isClosed) return;
    this.#isClosed = true;
    clearInterval(this.#timer);
    this.#failUnanswered();
    this.outbox.close();
    this.#socket?.close();
  }
}
