import {
  convertV4MiniflareOptions,
  Miniflare,
  type V4MiniflareOptions,
  type V4WorkerOptions,
} from "miniflare";
import type { Manifest } from "../../catalog/storage/manifest.ts";
import { MANIFEST_FILE } from "../../compiler/catalog-module.ts";
import type { WorkerFiles } from "../../compiler/emit.ts";
import { PLATFORM } from "./platform.ts";

export interface RuntimeOptions {
  files: WorkerFiles;
  /** Secrets and variables. */
  vars: Record<string, string>;
  /** Any free one by default. */
  port?: number;
  /** Where Durable Objects and KV keep their data. Without it, they last as long as the runtime. */
  stateDir?: string;
  onLog?: (line: string, level: string) => void;
  /** Answers the Worker's `fetch` in place of the network, and stands in for its service bindings. */
  outbound?: V4WorkerOptions["outboundService"];
  /** More Miniflare options, for tests. */
  extra?: Partial<V4MiniflareOptions>;
}

export const WORKER_NAME = "postern";

function bindingsIn(files: WorkerFiles): string[] {
  const { servers = [] } = JSON.parse(String(files.get(MANIFEST_FILE) ?? "{}")) as Partial<Manifest>;
  return servers.flatMap(({ binding }) => binding?.name ?? []);
}

export function miniflareOptions({
  files,
  vars,
  port = 0,
  stateDir,
  onLog,
  outbound,
  extra,
}: RuntimeOptions) {
  const objects = Object.entries(PLATFORM.durableObjects).map(([binding, className]) => [
    binding,
    { className, useSQLite: true },
  ]);
  return convertV4MiniflareOptions({
    name: WORKER_NAME,
    host: "127.0.0.1",
    port,
    cf: false,
    logRequests: false,
    compatibilityDate: PLATFORM.compatibilityDate,
    compatibilityFlags: PLATFORM.compatibilityFlags,
    modulesRoot: "/",
    modules: [...files].map(([path, contents]) => ({
      type: path.endsWith(".js") ? "ESModule" : path.endsWith(".wasm") ? "CompiledWasm" : "Text",
      path: `/${path}`,
      contents,
    })),
    bindings: { POSTERN_LOCAL: "true", POSTERN_ENVIRONMENT: "development", ...vars },
    durableObjects: Object.fromEntries(objects),
    kvNamespaces: [PLATFORM.kvNamespace],
    resourcePersistencePath: stateDir,
    outboundService: outbound,
    serviceBindings: outbound && Object.fromEntries(bindingsIn(files).map((name) => [name, outbound])),
    handleStructuredLogs: ({ message, level }) => onLog?.(message, level),
    ...extra,
  } as V4MiniflareOptions);
}

/** Runs the same files that a deploy ships, in workerd, on loopback. */
export async function startRuntime(options: RuntimeOptions): Promise<{ url: string; miniflare: Miniflare }> {
  const miniflare = new Miniflare(miniflareOptions(options));
  try {
    return { url: (await miniflare.ready).origin, miniflare };
  } catch (error) {
    await miniflare.dispose().catch(() => {});
    throw error;
  }
}
