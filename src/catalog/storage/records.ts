import { unicodeEscape } from "../../formats/text/format.ts";

/**
 * A table is a set of text files (shards), with one record a line: its key and its value as JSON, with a
 * tab between. The Worker loads one shard and parses one line, so a lookup costs the same in any table.
 */

export const shardFile = (server: string, table: string, shard: number): string =>
  `${server}/${table}-${shard}.txt`;

/** FNV-1a. */
export function shardOf(key: string, shardCount: number): number {
  let hash = 0x811c9dc5;
  for (let index = 0; index < key.length; index++) {
    hash = Math.imul(hash ^ key.charCodeAt(index), 0x01000193);
  }
  return (hash >>> 0) % shardCount;
}

/** One character beyond Latin-1 would double the memory that a whole shard takes. */
const asciiJson = (value: unknown): string =>
  JSON.stringify(value).replace(/[\u0080-\uffff]/g, unicodeEscape);

const lineStart = (key: string): string => `\n${asciiJson(key)}\t`;

export const encodeRecord = (key: string, value: unknown): string => lineStart(key) + asciiJson(value);

/** The JSON text of a record's value. */
export function findRecord(shard: string, key: string): string | undefined {
  const prefix = lineStart(key);
  const start = shard.indexOf(prefix);
  if (start < 0) return undefined;
  const end = shard.indexOf("\n", start + 1);
  return shard.slice(start + prefix.length, end < 0 ? undefined : end);
}

/** Every record's key and JSON text, in order. */
export function recordsOf(shard: string): [key: string, text: string][] {
  return shard
    .split("\n")
    .slice(1)
    .map((line) => {
      const tab = line.indexOf("\t");
      return [JSON.parse(line.slice(0, tab)) as string, line.slice(tab + 1)];
    });
}
