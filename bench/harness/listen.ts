import { once } from "node:events";
import { createServer, type RequestListener } from "node:http";
import type { AddressInfo } from "node:net";

export interface Listening {
  port: number;
  url: string;
  close(): void;
}

/** An HTTP server in this process, on a free loopback port. It does not keep the process alive. */
export async function listen(answer?: RequestListener): Promise<Listening> {
  // No idle timeout: a connection that closes as it is reused would fail a call.
  const server = createServer({ keepAliveTimeout: 0 }, answer);
  await once(server.listen(0, "127.0.0.1").unref(), "listening");
  const { port } = server.address() as AddressInfo;
  return {
    port,
    url: `http://127.0.0.1:${port}`,
    close: () => server.close().closeAllConnections(),
  };
}
