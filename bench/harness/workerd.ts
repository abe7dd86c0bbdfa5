import { execFileSync, spawn } from "node:child_process";
import { existsSync, mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { createInterface } from "node:readline";
import type { Readable } from "node:stream";
import { PLATFORM } from "../../src/cli/workerd/platform.ts";
import type { WorkerFiles } from "../../src/compiler/emit.ts";
import { startKv } from "./kv.ts";
import { serving, type Serving } from "./serving.ts";

/** The very binary that Miniflare runs. */
const WORKERD: string = createRequire(import.meta.resolve("miniflare"))("workerd").default;

export interface WorkerOptions {
  files: WorkerFiles;
  vars?: Record<string, string>;
  /** For a Worker that is not Postern, and so has none of its Durable Objects. */
  plain?: boolean;
}

/** A Worker that is ready to be started, any number of times. */
export interface Packed {
  start(flags?: string[]): Promise<Serving>;
}

/** Durable Objects keep their data here, so that no disk's speed is measured. */
export function folderInMemory(): string {
  const dir = mkdtempSync(join(existsSync("/dev/shm") ? "/dev/shm" : tmpdir(), "postern-bench-"));
  process.once("exit", () => rmSync(dir, { recursive: true, force: true }));
  return dir;
}

const quoted = JSON.stringify;

function configOf({ files, vars = {}, plain }: WorkerOptions, kvPort: number): string {
  const objects = plain ? [] : Object.entries(PLATFORM.durableObjects);
  const modules = [...files.keys()].map(
    (path) =>
      `(name = "${path}", ${path.endsWith(".js") ? "esModule" : path.endsWith(".wasm") ? "wasm" : "text"} = embed "${path}")`,
  );
  const bindings = [
    ...Object.entries(vars).map(([name, value]) => `(name = "${name}", text = ${quoted(value)})`),
    ...objects.map(([name, type]) => `(name = "${name}", durableObjectNamespace = "${type}")`),
    `(name = "${PLATFORM.kvNamespace}", kvNamespace = "kv")`,
  ];
  const classes = objects.map(
    ([, type]) => `(className = "${type}", uniqueKey = "${type}", enableSql = true)`,
  );
  return `using Workerd = import "/workerd/workerd.capnp";
    const config :Workerd.Config = (
      sockets = [(name = "http", address = "127.0.0.1:0", http = (), service = "main")],
      services = [
        (name = "internet", network = (allow = ["127.0.0.1/32"])),
        (name = "state", disk = (writable = true)),
        (name = "kv", external = (address = "127.0.0.1:${kvPort}", http = ())),
        (name = "main", worker = (
          modules = [${modules}],
          bindings = [${bindings}],
          compatibilityDate = "${PLATFORM.compatibilityDate}",
          compatibilityFlags = ${quoted(PLATFORM.compatibilityFlags)},
          durableObjectNamespaces = [${classes}],
          durableObjectStorage = (localDisk = "state")
        ))
      ]
    );`;
}

/**
 * Readies a Worker for bare workerd, where it can reach only loopback. Miniflare puts Workers of its own in
 * front, whose CPU time would be counted too. Log lines are written, to nowhere.
 */
export async function packWorker(options: WorkerOptions): Promise<Packed> {
  const dir = folderInMemory();
  const kv = await startKv();
  for (const [path, text] of new Map(options.files).set("config.capnp", configOf(options, kv.port))) {
    mkdirSync(dirname(join(dir, path)), { recursive: true });
    writeFileSync(join(dir, path), text);
  }
  const compile = ["compile", "--config-only", "config.capnp"];
  writeFileSync(join(dir, "config.bin"), execFileSync(WORKERD, compile, { cwd: dir, maxBuffer: Infinity }));

  return {
    async start(flags = []) {
      const state = `--directory-path=state=${mkdtempSync(join(dir, "state-"))}`;
      const child = spawn(WORKERD, ["serve", "--binary", "config.bin", "--control-fd=3", state, ...flags], {
        cwd: dir,
        stdio: ["ignore", "ignore", "inherit", "pipe"],
      });
      for await (const line of createInterface(child.stdio[3] as Readable)) {
        const { event, port } = JSON.parse(line) as { event: string; port: number };
        if (event === "listen") return serving(child, port);
      }
      throw new Error("workerd did not start.");
    },
  };
}

export async function startWorker(options: WorkerOptions): Promise<Serving> {
  return (await packWorker(options)).start();
}
