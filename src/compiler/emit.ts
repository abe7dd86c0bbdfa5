import { listingKey } from "../catalog/storage/listing.ts";
import { type Manifest, TABLES } from "../catalog/storage/manifest.ts";
import { encodeRecord, shardFile, shardOf } from "../catalog/storage/records.ts";
import type { Table } from "./types/compiled.ts";
import { buildDirectory } from "./tables/directory.ts";
import type { ListedServer } from "./tables/listing-mode.ts";
import { packTools } from "./tables/pack.ts";
import { workerCode } from "./bundle-cache.ts";
import { CATALOG_MODULE, catalogModule, MANIFEST_FILE } from "./catalog-module.ts";
import { engineFiles } from "./engine-files.ts";
import type { Project } from "./project.ts";
import { buildSearchTables } from "./search/index.ts";

/** A deployable Worker, by path: `.js` files are modules, starting with `index.js`, `.txt` files are text, and a `.wasm` file is bytes. */
export type WorkerFiles = Map<string, string | Uint8Array>;

const MB = 1024 * 1024;
const SHARD_CHARS = 32 * 1024;
/** Under Cloudflare's 64 MiB, with room for the code. */
const MAX_CATALOG_BYTES = 60 * MB;
/** These are loaded whole, and a listing is also parsed and copied, within the isolate's 128 MB. */
const MAX_WHOLE_TABLE_CHARS: Record<string, number> = {
  [TABLES.listing]: 8 * MB,
  [TABLES.definitions]: 24 * MB,
  [TABLES.results]: 24 * MB,
};

function tablesOf(server: ListedServer): Record<string, Table> {
  const { tools, parts } = packTools(server.tools.map(({ tool }) => tool));
  return {
    [TABLES.tools]: tools,
    [TABLES.parts]: parts,
    [TABLES.definitions]: server.definitions,
    [TABLES.listing]: new Map(server.listed.map((tool) => [listingKey(tool), tool])),
    ...buildDirectory(server),
    // A server that lists in full is still searched at `/mcp`.
    ...buildSearchTables(server),
  };
}

function shardsOf(table: Table, isWhole: boolean): string[] {
  const lines = [...table].map(([key, value]) => [key, encodeRecord(key, value)] as const);
  const chars = lines.reduce((sum, [, line]) => sum + line.length, 0);
  const count = Math.min(lines.length, isWhole ? 1 : Math.ceil(chars / SHARD_CHARS));
  const shards = Array.from({ length: count }, () => "");
  for (const [key, line] of lines) shards[shardOf(key, count)] += line;
  return shards;
}

/** The Worker's code and this project's catalog. */
export const emitWorker = (project: Project): WorkerFiles =>
  new Map([...workerCode(), ...emitCatalog(project)]);

/** The catalog module and the files that it imports. A catalog that would not fit is reported. */
function emitCatalog({ servers, settings, problems }: Project): WorkerFiles {
  const files: WorkerFiles = new Map();
  const shardFiles: string[] = [];
  const manifest: Manifest = { settings, servers: [] };
  let bytes = 0;

  for (const server of servers) {
    const tooLarge = (what: string, size: number, most: number, advice: string) =>
      problems.error(
        { file: server.file, line: 1 },
        `${what} would take ${Math.ceil(size / MB)} MB, and a Worker has room for ${most / MB}. ${advice}`,
      );
    const shardCounts: Record<string, number> = {};
    for (const [name, table] of Object.entries(tablesOf(server))) {
      const most = MAX_WHOLE_TABLE_CHARS[name];
      const shards = shardsOf(table, most !== undefined);
      const size = shards.reduce((sum, shard) => sum + shard.length, 0);
      if (most && size > most)
        tooLarge(
          `The ${name}`,
          size,
          most,
          `Expose fewer operations${name === TABLES.listing ? ", or set listing: search" : ""}.`,
        );
      for (const [index, shard] of shards.entries()) {
        const file = shardFile(server.info.name, name, index);
        shardFiles.push(file);
        files.set(`catalog/${file}`, shard);
      }
      shardCounts[name] = shards.length;
      bytes += size;
    }
    if (bytes > MAX_CATALOG_BYTES)
      tooLarge(
        "The catalog",
        bytes,
        MAX_CATALOG_BYTES,
        "Expose fewer operations, or deploy this server as a Worker of its own.",
      );
    manifest.servers.push({
      ...server.info,
      listing: server.listing,
      toolCount: server.tools.length,
      shardCounts,
    });
  }
  const hasScripts = servers.some(
    ({ info, tools }) => info.scripts || tools.some(({ tool }) => tool.kind === "script"),
  );
  for (const [path, contents] of hasScripts ? engineFiles() : []) files.set(path, contents);
  return files
    .set(MANIFEST_FILE, JSON.stringify(manifest))
    .set(CATALOG_MODULE, catalogModule(shardFiles, hasScripts));
}
