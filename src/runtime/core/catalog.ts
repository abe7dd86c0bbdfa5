import type { ServerInfo } from "../../catalog/server.ts";
import type { Settings } from "../../catalog/settings.ts";
import { entriesOf, type ListingEntry } from "../../catalog/storage/listing.ts";
import { type Manifest, TABLES } from "../../catalog/storage/manifest.ts";
import { type PackedTool, type SharedField, unpackTool } from "../../catalog/storage/packed-tool.ts";
import { findRecord, shardFile, shardOf } from "../../catalog/storage/records.ts";
import type { Tool } from "../../catalog/tool.ts";
import type { Definitions, Schema } from "../../formats/json-schema/schema.ts";
import { BoundedMap } from "../platform/bounded-map.ts";
import type { ScriptEngine } from "./engine.ts";

const PARSED_RECORDS_KEPT = 2000;

/** The files that `postern build` writes. */
export interface CatalogSource {
  manifest: string;
  load(path: string): Promise<string>;
  /** Only where a server has scripts. */
  engine?(): Promise<ScriptEngine>;
}

/** A compiled project. Only its manifest is parsed at start-up. */
export class Catalog {
  readonly settings: Settings;
  readonly servers: ReadonlyMap<string, ServerCatalog>;
  /** Prepared at start-up, which has a CPU budget of its own. */
  readonly engine?: Promise<ScriptEngine>;

  constructor(source: CatalogSource) {
    this.engine = source.engine?.();
    const { settings, servers } = JSON.parse(source.manifest) as Manifest;
    this.settings = settings;
    this.servers = new Map(servers.map((server) => [server.name, new ServerCatalog(server, source)]));
  }
}

/** One server's part of the catalog. Nothing is loaded or parsed until it is asked for. */
export class ServerCatalog {
  readonly info: ServerInfo;
  readonly #source: Pick<CatalogSource, "load">;
  readonly #unpacked = new WeakMap<PackedTool, Tool>();
  readonly #shardCounts: Record<string, number>;
  readonly #records = new BoundedMap<string, unknown>(PARSED_RECORDS_KEPT);
  readonly #definitions: Record<string, Definitions> = {};
  #listing?: ListingEntry[];

  constructor({ shardCounts, ...info }: Manifest["servers"][number], source: Pick<CatalogSource, "load">) {
    this.#source = source;
    this.info = info;
    this.#shardCounts = shardCounts;
  }

  async tool(name: string): Promise<Tool | undefined> {
    const packed = await this.read<PackedTool>(TABLES.tools, name);
    if (packed && !this.#unpacked.has(packed)) {
      const parts = await Promise.all(packed.parts.map((key) => this.read<SharedField>(TABLES.parts, key)));
      this.#unpacked.set(packed, unpackTool(packed, parts as SharedField[]));
    }
    return packed && this.#unpacked.get(packed);
  }

  async read<T>(table: string, key: string): Promise<T | undefined> {
    const known = this.#records.get(`${table}/${key}`) as T | undefined;
    return known ?? this.#parse<T>(await this.#shardWith(table, key), table, key);
  }

  async definitions(table: string = TABLES.definitions): Promise<Definitions> {
    if (this.#definitions[table]) return this.#definitions[table];
    const shard = await this.#shardWith(table, "");
    return (this.#definitions[table] ??= (name) => this.#parse<Schema>(shard, table, name));
  }

  async listing(): Promise<ListingEntry[]> {
    return (this.#listing ??= entriesOf(await this.#shardWith(TABLES.listing, "")));
  }

  async #shardWith(table: string, key: string): Promise<string> {
    const shardCount = this.#shardCounts[table];
    if (!shardCount) return "";
    return this.#source.load(shardFile(this.info.name, table, shardOf(key, shardCount)));
  }

  #parse<T>(shard: string, table: string, key: string): T | undefined {
    const id = `${table}/${key}`;
    if (!this.#records.has(id)) {
      const text = findRecord(shard, key);
      if (text !== undefined) this.#records.set(id, JSON.parse(text));
    }
    return this.#records.get(id) as T | undefined;
  }
}
