import {
  CLIENT_CAPABILITIES_META_KEY,
  CLIENT_INFO_META_KEY,
  LATEST_PROTOCOL_VERSION,
  PROTOCOL_VERSION_META_KEY,
} from "@modelcontextprotocol/server";
import type { Catalog } from "../../runtime/core/catalog.ts";
import type { RequestContext, WorkerContext } from "../../runtime/core/context.ts";
import type { PosternEvent } from "../../runtime/core/events.ts";
import { Dispatcher } from "../server/dispatcher.ts";
import { asDirectRequest, type DirectRequest, MODERN_VERSION } from "../streamable/direct.ts";
import { STUB_TOOL, stubCatalog } from "./stub-catalog.ts";
import { stubContext, stubRequest } from "./stub-context.ts";

type Params = Record<string, unknown>;

const CLIENT = { name: "warm-up", version: "0" };
const ENVELOPE = {
  [PROTOCOL_VERSION_META_KEY]: MODERN_VERSION,
  [CLIENT_INFO_META_KEY]: CLIENT,
  [CLIENT_CAPABILITIES_META_KEY]: {},
};
const INITIALIZE = { protocolVersion: LATEST_PROTOCOL_VERSION, capabilities: {}, clientInfo: CLIENT };
const INITIALIZED = { jsonrpc: "2.0", method: "notifications/initialized" };
const READ = {
  name: "call_read_tool",
  arguments: { name: STUB_TOOL.name, arguments: { path: { user: "a" }, query: { page: 1 } } },
};
const SEARCH = { name: "search_tools", arguments: { query: "list the related items of a user" } };

/**
 * Runs the real pipeline on stubs, and gives the events of its calls. Start-up has a CPU budget of its own,
 * while a first request would spend all of its 10 ms on compiling. workerd makes no response with a body here,
 * so only a notification goes through `serve`, and the calls end before their HTTP response.
 */
export async function warmUp(
  catalog: Catalog,
  serve: (context: WorkerContext) => Response | Promise<Response>,
): Promise<PosternEvent[]> {
  const events: PosternEvent[] = [];
  const onEvent = (event: PosternEvent) => void events.push(event);

  const stubs = stubCatalog();
  for (const server of stubs.servers.values()) {
    const context = stubContext(stubs, server, onEvent);
    await rehearse(context, { message: messageOf("initialize", INITIALIZE), wantsProgress: false });
    const { status } = await serve({ ...context, request: stubRequest(INITIALIZED) });
    if (status !== 202) throw new Error(`The warm-up's notification got ${status}.`);
    for (const requestOf of [in2025, in2026]) {
      await rehearse(context, requestOf("tools/list", {}));
      await rehearse(context, requestOf("tools/call", READ));
    }
  }

  // A search only reads the catalog, and only a real index takes it through ranking.
  const searchable = catalog.servers.values().find(({ info }) => info.listing === "search");
  if (searchable) await rehearse(stubContext(stubs, searchable, onEvent), in2026("tools/call", SEARCH));
  return events;
}

async function rehearse(context: RequestContext, request: DirectRequest | undefined): Promise<void> {
  const running =
    request && new Dispatcher(context.endpoint, request.revision).dispatch(context, request.message);
  const answer = (await running?.answering) ?? "{}";
  const { result } = JSON.parse(answer) as { result?: { isError?: boolean } };
  if (!result || result.isError)
    throw new Error(`The warm-up failed at ${request?.message.method}: ${answer}`);
}

const messageOf = (method: string, params: Params) => ({ jsonrpc: "2.0" as const, id: 1, method, params });

function in2025(method: string, params: Params, headers: Record<string, string> = {}) {
  const common = { "content-type": "application/json", accept: "application/json, text/event-stream" };
  return asDirectRequest(new Headers({ ...common, ...headers }), messageOf(method, params));
}

function in2026(method: string, params: Params) {
  const headers = {
    "mcp-protocol-version": MODERN_VERSION,
    "mcp-method": method,
    "mcp-name": String(params.name),
  };
  return in2025(method, { ...params, _meta: ENVELOPE }, headers);
}
