import { entriesOf, type ListingEntry } from "../../catalog/storage/listing.ts";
import { type Manifest, TABLES } from "../../catalog/storage/manifest.ts";
import { findRecord, shardFile, shardOf } from "../../catalog/storage/records.ts";
import type { Definitions, Schema } from "../../formats/json-schema/schema.ts";
import type { ServerInfo } from "../../catalog/server.ts";
import { BoundedMap } from "../platform/bounded-map.ts";
import manifestText from "./catalog/manifest.txt";

const PARSED_RECORDS_KEPT = 2000;

/** One server's part of the catalog. Nothing is loaded or parsed until it is asked for. */
export class ServerCatalog {
  readonly info: ServerInfo;
  readonly #shardCounts: Record<string, number>;
  readonly #records = new BoundedMap<string, unknown>(PARSED_RECORDS_KEPT);
  #definitions?: Definitions;
  #listing?: ListingEntry[];

  constructor({ shardCounts, ...info }: Manifest["servers"][number]) {
    this.info = info;
    this.#shardCounts = shardCounts;
  }

  async read<T>(table: string, key: string): Promise<T | undefined> {
    const known = this.#records.get(`${table}/${key}`) as T | undefined;
    return known ?? this.#parse<T>(await this.#shardWith(table, key), table, key);
  }

  async definitions(): Promise<Definitions> {
    if (this.#definitions) return this.#definitions;
    const shard = await this.#shardWith(TABLES.definitions, "");
    return (this.#definitions ??= (name) => this.#parse<Schema>(shard, TABLES.definitions, name));
  }

  async listing(): Promise<ListingEntry[]> {
    return (this.#listing ??= entriesOf(await this.#shardWith(TABLES.listing, "")));
  }

  async #shardWith(table: string, key: string): Promise<string> {
    const shardCount = this.#shardCounts[table];
    if (!shardCount) return "";
    const path = "./catalog/" + shardFile(this.info.name, table, shardOf(key, shardCount));
    return ((await import(path)) as { default: string }).default;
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

const manifest = JSON.parse(manifestText) as Manifest;

export const settings = manifest.settings;
export const stores = new Map(manifest.servers.map((server) => [server.name, new ServerCatalog(server)]));
