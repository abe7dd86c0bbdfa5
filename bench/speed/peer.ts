import { spawn } from "node:child_process";
import { once } from "node:events";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { type Ask, eventsOf, INITIALIZE, nextId, send, streamClient } from "../harness/client.ts";
import { listen } from "../harness/listen.ts";
import { serving, type Serving } from "../harness/serving.ts";
import { githubDocument, packageFolder } from "../on-demand.ts";
import { API_TOKEN } from "./api.ts";
import type { Exchange } from "./sides.ts";
import type { Case } from "./warm.ts";

const POLL_MS = 4;

export const peerCase = (apiUrl: string, name: string, exchange: Exchange): Case => ({
  name,
  exchange,
  prepare: async () => () => startPeer(apiUrl),
});

/** The peer on GitHub's document, once it has answered `initialize`. Its logging is off, which is faster. */
async function startPeer(apiUrl: string): Promise<Serving & { ask: Ask }> {
  const free = await listen();
  free.close();
  const options = {
    transport: "http",
    host: "127.0.0.1",
    port: free.port,
    "api-base-url": apiUrl,
    "openapi-spec": githubDocument(),
    headers: `Authorization:Bearer ${API_TOKEN}`,
    verbose: false,
  };
  const program = join(packageFolder("@ivotoby/openapi-mcp-server"), "dist/cli.js");
  const flags = Object.entries(options).map(([name, value]) => `--${name}=${value}`);
  // With no environment, it finds neither settings nor a proxy there.
  const child = spawn(process.execPath, [program, ...flags], { env: {}, stdio: "ignore" });
  const peer = serving(child, free.port);

  const url = `${peer.url}/mcp`;
  const initialize = JSON.stringify({
    jsonrpc: "2.0",
    id: nextId(),
    method: "initialize",
    params: INITIALIZE,
  });
  while (child.exitCode === null) {
    const response = await send(url, {}, initialize).catch(() => sleep(POLL_MS));
    if (!response) continue;
    await once(response.resume(), "end");
    // It answers calls on its session's event stream, whose headers come only with the first event.
    const headers = { "mcp-session-id": response.headers["mcp-session-id"] };
    const opening = send(url, headers);
    const events = (async function* () {
      yield* eventsOf(await opening);
    })();
    opening.catch(() => {});
    const ask = streamClient(events, url, headers);
    while (!(await Promise.race([ask("ping"), sleep(POLL_MS)])));
    return { ...peer, ask };
  }
  throw new Error("The peer did not start.");
}
