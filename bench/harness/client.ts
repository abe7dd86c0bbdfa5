import { Agent, type IncomingMessage, type OutgoingHttpHeaders, request } from "node:http";
import { createInterface } from "node:readline";
import { text } from "node:stream/consumers";

export type Era = "2025" | "2026";

export interface Answer {
  id: unknown;
  result?: { content?: { text?: string }[]; isError?: boolean; tools?: { name: string }[] };
  error?: { code: number; message: string };
}

/** Sends one JSON-RPC request, and gives the answer that has its id. */
export type Ask = (method: string, params?: Record<string, unknown>) => Promise<Answer>;

const agent = new Agent({ keepAlive: true });
let lastId = 0;
export const nextId = (): number => ++lastId;

/** A POST, or without a body a GET. `fetch` would spend more CPU time than the servers under test. */
export function send(url: string, headers: OutgoingHttpHeaders, body?: string): Promise<IncomingMessage> {
  const usual = { "content-type": "application/json", accept: "application/json, text/event-stream" };
  const options = { agent, method: body === undefined ? "GET" : "POST", headers: { ...usual, ...headers } };
  return new Promise((resolve, reject) => request(url, options, resolve).on("error", reject).end(body));
}

const VERSIONS = { 2025: "2025-11-25", 2026: "2026-07-28" };
const ENVELOPE = {
  "io.modelcontextprotocol/protocolVersion": VERSIONS[2026],
  "io.modelcontextprotocol/clientInfo": { name: "bench", version: "1" },
  "io.modelcontextprotocol/clientCapabilities": {},
};

/** A stateless Streamable HTTP client. */
export function httpClient(url: string, key: string, era: Era = "2025"): Ask {
  return async (method, params = {}) => {
    const id = nextId();
    const isModern = era === "2026";
    const headers = {
      authorization: `Bearer ${key}`,
      "mcp-protocol-version": VERSIONS[era],
      ...(isModern && { "mcp-method": method }),
      ...(isModern && typeof params.name === "string" && { "mcp-name": params.name }),
    };
    const message = {
      jsonrpc: "2.0",
      id,
      method,
      params: isModern ? { ...params, _meta: ENVELOPE } : params,
    };
    const body = await text(await send(url, headers, JSON.stringify(message)));
    const answer = JSON.parse(/^ *\{/.test(body) ? body : (/^data: (.+)/m.exec(body)?.[1] ?? body)) as Answer;
    if (answer.id !== id) throw new Error(`Request ${id} was answered with ${body.slice(0, 300)}`);
    return answer;
  };
}

/** A client whose answers may come on an event stream rather than in reply to its POSTs. */
export function streamClient(events: AsyncIterable<string>, url: string, headers: OutgoingHttpHeaders): Ask {
  const waiting = new Map<unknown, (answer: Answer) => void>();
  const deliver = (json: string) => {
    const answer = JSON.parse(json) as Answer;
    const resolve = waiting.get(answer.id);
    if (!resolve) throw new Error(`This client did not ask for ${json.slice(0, 300)}`);
    waiting.delete(answer.id);
    resolve(answer);
  };
  void (async () => {
    for await (const data of events) deliver(data);
  })();

  return async (method, params = {}) => {
    const id = nextId();
    const answer = new Promise<Answer>((resolve) => waiting.set(id, resolve));
    const response = await send(url, headers, JSON.stringify({ jsonrpc: "2.0", id, method, params }));
    const body = await text(response);
    if (response.statusCode !== 202) deliver(body);
    return answer;
  };
}

export const INITIALIZE = {
  protocolVersion: VERSIONS[2025],
  capabilities: {},
  clientInfo: { name: "bench", version: "1" },
};

/** Each event's data, until the stream ends or breaks. */
export async function* eventsOf(stream: IncomingMessage): AsyncGenerator<string, void> {
  try {
    for await (const line of createInterface(stream)) if (line.startsWith("data: ")) yield line.slice(6);
  } catch {
    return; // its server was stopped
  }
}

/** An initialised session of the HTTP+SSE transport. */
export async function sseClient(url: string, key: string): Promise<Ask & { sessionId: string }> {
  const headers = { authorization: `Bearer ${key}` };
  const events = eventsOf(await send(url, headers));
  const { value: endpoint } = await events.next();
  if (!endpoint) throw new Error(`${url} opened no session.`);
  const ask = streamClient(events, new URL(endpoint, url).href, headers);
  await ask("initialize", INITIALIZE);
  return Object.assign(ask, { sessionId: endpoint.slice(endpoint.indexOf("=") + 1) });
}

export const textOf = ({ result, error }: Answer): string =>
  error?.message ?? result?.content?.map((block) => block.text).join("\n") ?? "";

/** Runs `work` `count` times, `inFlight` at once. */
export async function repeat(count: number, inFlight: number, work: (turn: number) => Promise<unknown>) {
  let started = 0;
  const loop = async () => {
    while (started < count) await work(started++);
  };
  await Promise.all(Array.from({ length: inFlight }, loop));
}
