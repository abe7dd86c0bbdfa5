import type { Catalog, ServerCatalog } from "../../runtime/core/catalog.ts";
import type { RequestContext } from "../../runtime/core/context.ts";
import { endpointOf } from "../../runtime/core/endpoint.ts";
import type { OnEvent } from "../../runtime/core/events.ts";
import type { Env } from "../../runtime/platform/env.ts";

const ITEMS = new TextEncoder().encode(JSON.stringify([{ id: 1, name: "An item", owner: { id: 2 } }]));

/** workerd makes no response with a body at start-up, so this one only gives its bytes when asked. */
class StubResponse extends Response {
  constructor() {
    super(null, { headers: { "content-type": "application/json", "content-length": String(ITEMS.length) } });
  }

  override async arrayBuffer(): Promise<ArrayBuffer> {
    return ITEMS.slice().buffer;
  }
}

function unbound(): never {
  throw new Error("The warm-up has no bindings.");
}

const ENV: Env = {
  get LIMITER() {
    return unbound();
  },
  get CONFIRMATIONS() {
    return unbound();
  },
  get SESSIONS() {
    return unbound();
  },
  get OAUTH_KV() {
    return unbound();
  },
};

/** A context that reaches no API, Durable Object, hook or log. */
export const stubContext = (catalog: Catalog, server: ServerCatalog, onEvent: OnEvent): RequestContext => ({
  catalog,
  basePath: "",
  fetch: async () => new StubResponse(),
  hooks: {},
  onEvent,
  env: ENV,
  request: new Request("https://warm-up.invalid/mcp", { method: "POST" }),
  waitUntil: () => {},
  endpoint: endpointOf(server),
  caller: { id: "warm-up", name: "warm-up", role: "guest", rules: { servers: ["*"], rateLimit: "off" } },
});
