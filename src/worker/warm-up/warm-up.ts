import { type CallToolResult, InMemoryTransport, Server } from "@modelcontextprotocol/server";
import type { Tool } from "../catalog/tool.ts";
import { app } from "./app.ts";
import type { Call, Result } from "./call/call.ts";
import { prepare } from "./call/prepare.ts";
import { resolve } from "./call/resolve.ts";
import { checkArguments } from "./arguments/check.ts";
import { serve } from "./mcp/streamable.ts";
import { redactorFor } from "./results/redactor.ts";
import { shape } from "./results/shape.ts";
import { stores } from "./store.ts";

const IDENTITY = { name: "warm-up", version: "0" };
const ORIGIN = "https://localhost";

const ENVELOPE = {
  "io.modelcontextprotocol/protocolVersion": "2026-07-28",
  "io.modelcontextprotocol/clientInfo": IDENTITY,
  "io.modelcontextprotocol/clientCapabilities": {},
};

/**
 * Rehearses a call in each era of the protocol, and sends nothing. Start-up has a CPU budget of its own,
 * while a first request would spend all of its 10 ms on compiling.
 */
export async function warmUp(): Promise<void> {
  app.router.match("POST", "/-/mcp");

  const initialize = { protocolVersion: "2025-11-25", capabilities: {}, clientInfo: IDENTITY };
  const call = (query: string) => ({ name: "search_tools", arguments: { query } });
  await in2025("initialize", initialize);
  await in2025("tools/list", {});
  await in2025("tools/call", call("list the related items of a user"));
  await in2026("tools/list", {});
  await in2026("tools/call", call("who is updating an organization's categories"));
}

const messageOf = (method: string, params: Record<string, unknown>) => ({
  jsonrpc: "2.0" as const,
  id: 1,
  method,
  params,
});

function post(headers: Record<string, string>): Request {
  const usual = {
    host: "localhost",
    "content-type": "application/json",
    accept: "application/json, text/event-stream",
  };
  return new Request(`${ORIGIN}/-/mcp`, { method: "POST", headers: { ...usual, ...headers } });
}

async function in2025(method: string, params: Record<string, unknown>): Promise<void> {
  // This transport checks the message, then stops at drawing a random number, which start-up may not.
  await serve(post({}), messageOf(method, params), understudy()).catch(() => {});
  const [client, transport] = InMemoryTransport.createLinkedPair();
  await understudy().connect(transport);
  await new Promise((answered) => {
    client.onmessage = answered;
    void client.send(messageOf(method, params));
  });
}

async function in2026(method: string, params: Record<string, unknown>): Promise<void> {
  const request = post({
    "mcp-protocol-version": "2026-07-28",
    "mcp-method": method,
    "mcp-name": String(params.name),
  });
  // This one stops at making the response's body, which start-up may not either.
  const server = understudy();
  await new Promise((stopped) => {
    server.onerror = stopped;
    void serve(request, messageOf(method, { ...params, _meta: ENVELOPE }), server).then(stopped, stopped);
  });
}

function understudy(): Server {
  const server = new Server(IDENTITY, { capabilities: { tools: {} } });
  server.setRequestHandler("tools/list", () => ({ tools: [] }));
  server.setRequestHandler("tools/call", async ({ params }) => {
    const result = await rehearse(params.name, params.arguments ?? {});
    return server.projectCallToolResult(result as CallToolResult, undefined);
  });
  return server;
}

const QUERY = {
  name: "query",
  style: "simple",
  explode: false,
  value: { kind: "input", path: ["query"] },
} as const;
const TOOL = {
  input: { type: "object", properties: { query: { type: "string" } }, required: ["query"] },
  request: { method: "GET", baseUrl: [ORIGIN], path: ["/", QUERY], query: [QUERY], headers: [QUERY] },
  output: { maxOutputChars: 1000 },
} as unknown as Tool;

/** The stages that need no I/O, and a real search if any server offers one. */
async function rehearse(name: string, input: Call["input"]): Promise<Result> {
  const servers = [...stores.values()];
  const store = servers.find(({ info }) => info.listing === "search") ?? servers[0];
  const call = { store, caller: { rules: {} }, tool: TOOL, input, trace: { outcome: "ok" } } as Call;
  if (store?.info.listing === "search") await resolve(call, { ...call, name }, call.trace);

  checkArguments(input, TOOL.input, () => undefined);
  const { url } = prepare({ ...call, store: { info: {} } } as Call, TOOL.request);
  const body = new TextEncoder().encode(JSON.stringify(input));
  const response = { status: 200, headers: new Headers({ "content-type": "application/json" }), url, body };
  return shape(response, TOOL.output, redactorFor(["warm-up-secret"]), call);
}
