import { Server } from "@modelcontextprotocol/server";

export const IDENTITY = { name: "warm-up", version: "0" };

/** A server that has no caller, writes no log line and reaches no API. */
export function stubServer(): Server {
  const server = new Server(IDENTITY, { capabilities: { tools: {} } });
  server.setRequestHandler("tools/list", () => ({ tools: [] }));
  server.setRequestHandler("tools/call", () => ({ content: [] }));
  return server;
}
