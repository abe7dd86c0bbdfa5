import {
  type CallToolResult,
  InMemoryTransport,
  isLegacyRequest,
  Server,
} from "@modelcontextprotocol/server";
import { createMcpHandler } from "agents/mcp/server";
import { app } from "../app.ts";
import type { Ask, Visit } from "../call/call.ts";
import { resolve } from "../call/resolve.ts";
import { type Store, stores } from "../store.ts";

const REVISION = "2026-07-28";
const IDENTITY = { name: "warm-up", version: "0" };

/**
 * For start-up, which has a CPU budget of its own: one search in each era of the protocol. A first search
 * otherwise spends most of its request's budget on compiling our loops and the SDK's checks.
 */
export async function warmUpSearch(): Promise<void> {
  const store = [...stores.values()].find(({ info }) => info.listing === "search");
  if (!store) return;
  // Hono builds its router on the first match.
  app.router.match("POST", `/${store.info.name}/mcp`);

  // The 2025 HTTP transport draws random numbers, which start-up may not.
  const [client, transport] = InMemoryTransport.createLinkedPair();
  await unloggedServer(store).connect(transport);
  await new Promise((answered) => {
    client.onmessage = answered;
    void client.send(searchFor("list the related items of a user"));
  });

  const parsedBody = searchFor("who is updating an organization's categories", {
    "io.modelcontextprotocol/protocolVersion": REVISION,
    "io.modelcontextprotocol/clientInfo": IDENTITY,
    "io.modelcontextprotocol/clientCapabilities": {},
  });
  const headers = {
    host: "localhost",
    "content-type": "application/json",
    "mcp-protocol-version": REVISION,
    "mcp-method": parsedBody.method,
    "mcp-name": parsedBody.params.name,
  };
  const request = new Request("http://localhost/mcp", { method: "POST", headers });
  await isLegacyRequest(request, parsedBody);
  await createMcpHandler(() => unloggedServer(store), { legacy: "reject" }).fetch(request, { parsedBody });
}

const searchFor = (query: string, _meta?: Record<string, unknown>) => ({
  jsonrpc: "2.0" as const,
  id: 1,
  method: "tools/call",
  params: { name: "search_tools", arguments: { query }, _meta },
});

function unloggedServer(store: Store): Server {
  const server = new Server(IDENTITY, { capabilities: { tools: {} } });
  server.setRequestHandler("tools/call", async ({ params }) => {
    const visit = { store, caller: { rules: {} } } as Visit;
    const result = await resolve(visit, { name: params.name, input: params.arguments } as Ask, {
      outcome: "ok",
    });
    return server.projectCallToolResult(result as CallToolResult, undefined);
  });
  return server;
}
