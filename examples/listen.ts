import { once } from "node:events";
import type { Server } from "node:http";
import type { AddressInfo } from "node:net";
import { serve } from "@hono/node-server";
import type { Hono } from "hono";

export interface RunningApi {
  url: string;
  close(): Promise<void>;
}

/** Serves a sample API on loopback. Port 0 takes any free one. */
export async function listen(app: Hono, port: number): Promise<RunningApi> {
  const server = serve({
    fetch: app.fetch,
    hostname: "127.0.0.1",
    port,
    overrideGlobalObjects: false,
  }) as Server;
  await once(server, "listening");
  return {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`,
    close() {
      server.closeAllConnections();
      return new Promise((resolve) => server.close(() => resolve()));
    },
  };
}
