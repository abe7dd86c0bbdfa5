import { type JSONRPCRequest, LATEST_PROTOCOL_VERSION } from "@modelcontextprotocol/server";
import { Catalog } from "../../runtime/core/catalog.ts";
import { answerOf } from "../streamable/plain-call.ts";
import { MODERN_VERSION, serve } from "../streamable/streamable.ts";
import { IDENTITY, stubServer } from "./stub-server.ts";

type Params = Record<string, unknown>;

const PATH = "/-/mcp";
const HEADERS = {
  host: "localhost",
  "content-type": "application/json",
  accept: "application/json, text/event-stream",
};
const ENVELOPE = {
  "io.modelcontextprotocol/protocolVersion": MODERN_VERSION,
  "io.modelcontextprotocol/clientInfo": IDENTITY,
  "io.modelcontextprotocol/clientCapabilities": {},
};

/**
 * Rehearses each era of the protocol, and sends nothing. Start-up has a CPU budget of its own, while a
 * first request would spend all of its 10 ms on compiling.
 */
export async function warmUp(_catalog: Catalog): Promise<void> {
  const search = (query: string) => ({ name: "search_tools", arguments: { query } });
  await in2025("initialize", {
    protocolVersion: LATEST_PROTOCOL_VERSION,
    capabilities: {},
    clientInfo: IDENTITY,
  });
  await in2025("tools/list", {});
  await in2025("tools/call", search("list the related items of a user"));
  await in2026("tools/list", {});
  await in2026("tools/call", search("who is updating an organization's categories"));
}

async function in2025(method: string, params: Params): Promise<void> {
  await overHttp({ jsonrpc: "2.0", id: 1, method, params }, {});
  await answerOf(stubServer(), { jsonrpc: "2.0", id: 1, method, params });
}

function in2026(method: string, params: Params): Promise<unknown> {
  const headers = {
    "mcp-protocol-version": MODERN_VERSION,
    "mcp-method": method,
    "mcp-name": String(params.name),
  };
  return overHttp({ jsonrpc: "2.0", id: 1, method, params: { ...params, _meta: ENVELOPE } }, headers);
}

/** Goes as far as start-up allows: a transport stops when it draws a random number or makes a response's body. */
function overHttp(message: JSONRPCRequest, headers: Record<string, string>): Promise<unknown> {
  const request = new Request(`https://localhost${PATH}`, {
    method: "POST",
    headers: { ...HEADERS, ...headers },
  });
  const server = stubServer();
  return new Promise((stopped) => {
    server.onerror = stopped;
    serve(request, message, server).then(stopped, stopped);
  });
}
