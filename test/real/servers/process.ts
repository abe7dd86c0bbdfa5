import { type SpawnOptions, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, openSync, readFileSync, rmSync } from "node:fs";
import { type AddressInfo, createServer } from "node:net";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";

import { installConda } from "../../support/conda.ts";

const START_TIMEOUT_MS = 240_000;

export const isRoot = process.getuid?.() === 0;
/** Root's checkout and TMPDIR may be closed to `nobody`, who runs Gitea. */
const TEMP = isRoot ? "/tmp" : tmpdir();

export const install = (name: string, packages: string[]) =>
  installConda(name, packages, join(TEMP, `postern-conda-${process.getuid?.()}`));

export const makeHome = (name: string) => mkdtempSync(join(TEMP, `postern-${name}-`));

export async function freePort() {
  const server = createServer().listen(0, "127.0.0.1");
  await once(server, "listening");
  const { port } = server.address() as AddressInfo;
  await once(server.close(), "close");
  return port;
}

interface ServerOptions extends SpawnOptions {
  /** Holds the server's data and log, and is removed when it stops. */
  home: string;
  /** What the paths of `api` are appended to. */
  apiUrl: string;
  authorization: string;
  /** A path that answers 200 once the server is ready. */
  readyPath: string;
}

/** Starts a server and waits until it answers. */
export async function startServer(command: string, args: string[], options: ServerOptions) {
  const { home, apiUrl, authorization, readyPath, ...spawnOptions } = options;
  const logFile = join(home, "server.log");
  const log = openSync(logFile, "w");
  const child = spawn(command, args, { ...spawnOptions, cwd: home, stdio: ["ignore", log, log] });
  const closed = once(child, "close");
  const kill = () => child.kill("SIGKILL");
  process.once("exit", kill);

  async function stop() {
    process.off("exit", kill);
    kill();
    await closed;
    rmSync(home, { recursive: true, force: true, maxRetries: 5 });
  }

  /** Calls the server directly, to set up a test or to check what it did. Throws unless the answer is 2xx. */
  async function api(method: string, path: string, body?: unknown) {
    const response = await fetch(apiUrl + path, {
      method,
      headers: { authorization, "content-type": "application/json" },
      ...(body !== undefined && { body: JSON.stringify(body) }),
    });
    const text = await response.text();
    if (!response.ok) throw new Error(`${method} ${path} answered ${response.status}: ${text}`);
    return text && response.headers.get("content-type")?.includes("json") ? JSON.parse(text) : text;
  }

  const deadline = Date.now() + START_TIMEOUT_MS;
  for (;;) {
    try {
      await api("GET", readyPath);
      return { api, stop };
    } catch (cause) {
      if (child.exitCode !== null || Date.now() > deadline) {
        const output = readFileSync(logFile, "utf8");
        await stop();
        throw new Error(`${command} did not start:\n${output}`, { cause });
      }
      await sleep(200);
    }
  }
}
