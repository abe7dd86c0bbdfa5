import type { Catalog, ServerCatalog } from "../../runtime/core/catalog.ts";
import type { RequestContext } from "../../runtime/core/context.ts";
import { endpointOf } from "../../runtime/core/endpoint.ts";
import type { OnEvent } from "../../runtime/core/events.ts";
import { Counts } from "../../runtime/limits/counts.ts";
import type { Env } from "../../runtime/platform/env.ts";
import { STUB_KEY, STUB_RULES } from "./stub-catalog.ts";

const ITEMS = [{ id: 1, name: "An item", owner: { id: 2 } }];

/** workerd makes no request or response with a body at start-up, so this one only gives its bytes when asked. */
function withBody<Message extends Request | Response>(message: Message, json: unknown): Message {
  const bytes = new TextEncoder().encode(JSON.stringify(json));
  message.headers.set("content-type", "application/json");
  message.headers.set("content-length", String(bytes.length));
  return Object.assign(message, { arrayBuffer: async () => bytes.buffer });
}

export function stubRequest(message: unknown): Request {
  const headers = { authorization: `Bearer ${STUB_KEY}`, accept: "application/json, text/event-stream" };
  return withBody(new Request("https://warm-up.invalid/warm-up/mcp", { method: "POST", headers }), message);
}

const counts = new Counts(new Map());
const limiter = {
  isRevoked: async () => false,
  admitJson: async (params: string) => JSON.stringify(counts.decide(JSON.parse(params))),
};
const ENV = {
  API_TOKEN: "warm-up-4f9Qx7LmZp2Rv8Ks1Yd6",
  LIMITER: { getByName: () => limiter },
} as unknown as Env;

/** A context that reaches no API, Durable Object, hook or log. */
export const stubContext = (catalog: Catalog, server: ServerCatalog, onEvent: OnEvent): RequestContext => ({
  catalog,
  basePath: "",
  fetch: async () => withBody(new Response(), ITEMS),
  hooks: {},
  onEvent,
  env: ENV,
  request: stubRequest({}),
  waitUntil: () => {},
  isWarmUp: true,
  endpoint: endpointOf(server),
  caller: { id: "warm-up", name: "warm-up", role: "guest", rules: STUB_RULES },
});
