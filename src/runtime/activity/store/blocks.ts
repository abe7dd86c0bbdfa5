import type { Entry } from "../model/entry.ts";
import { talliesOf } from "./tally.ts";

/** Some 200 MB, of the 10 GB that an object may hold. */
const MAX_CALLS = 1_000_000;

export type Block = {
  /** A time by which all its calls had ended, so the key is an index of time as well. */
  id: number;
  /** When its earliest call began. */
  oldest: number;
  tallies: string;
};

/**
 * A table of calls, many to a row and with no index, since Cloudflare bills each row that is written or
 * deleted. It is made when its first block is.
 */
export class Blocks {
  readonly #sql: SqlStorage;
  readonly #table: string;

  constructor(sql: SqlStorage, table: string) {
    this.#sql = sql;
    this.#table = table;
  }

  get exists(): boolean {
    return this.#sql.exec(`PRAGMA table_info(${this.#table})`).toArray().length > 0;
  }

  /** Each line is an entry's JSON. Gives how many of the oldest calls had to go to make room. */
  add(lines: string[]): number {
    const table = this.#table;
    const calls = `[${lines.join()}]`;
    const entries = JSON.parse(calls) as Entry[];
    // `total` counts the calls of this block and of all before it.
    this.#sql.exec(
      `CREATE TABLE IF NOT EXISTS ${table}
       (id INTEGER PRIMARY KEY, oldest INTEGER, count INTEGER, total INTEGER, tallies TEXT, calls TEXT)`,
    );
    const previous = this.#edge("DESC") ?? { id: 0, total: 0 };
    const total = previous.total + lines.length;
    this.#sql.exec(
      `INSERT INTO ${table} VALUES (?, ?, ?, ?, ?, ?)`,
      Math.max(previous.id + 1, ...entries.map(({ time, ms }) => time + ms)),
      Math.min(...entries.map(({ time }) => time)),
      lines.length,
      total,
      JSON.stringify(talliesOf(entries)),
      calls,
    );

    const first = this.#edge("ASC");
    if (!first || total - first.total < MAX_CALLS) return 0;
    this.#sql.exec(`DELETE FROM ${table} WHERE id = ?`, first.id);
    return first.count;
  }

  /** Newest first, and read only as far as they are used. Their tallies hold each of `texts`. */
  between(since: number, until: number, texts: string[]): Iterable<Block> {
    if (!this.exists) return [];
    return this.#sql.exec<Block>(
      `SELECT id, oldest, tallies FROM ${this.#table}
       WHERE id >= ? AND oldest <= ? ${" AND instr(tallies, ?)".repeat(texts.length)} ORDER BY id DESC`,
      since,
      until,
      ...texts,
    );
  }

  entriesOf({ id }: Block): Entry[] {
    const { calls } = this.#sql
      .exec<{ calls: string }>(`SELECT calls FROM ${this.#table} WHERE id = ?`, id)
      .one();
    return JSON.parse(calls) as Entry[];
  }

  has({ id, time }: Entry): boolean {
    if (!this.exists) return false;
    const query = `SELECT 1 FROM ${this.#table} WHERE id >= ? AND oldest <= ? AND instr(calls, ?) LIMIT 1`;
    return this.#sql.exec(query, time, time, id).toArray().length > 0;
  }

  /** Gives the time of the oldest block that is left. */
  deleteBefore(time: number): number | undefined {
    if (!this.exists) return undefined;
    this.#sql.exec(`DELETE FROM ${this.#table} WHERE id < ?`, time);
    const first = this.#edge("ASC");
    if (!first) this.#sql.exec(`DROP TABLE ${this.#table}`);
    return first?.id;
  }

  #edge(order: "ASC" | "DESC") {
    const query = `SELECT id, count, total FROM ${this.#table} ORDER BY id ${order} LIMIT 1`;
    return this.#sql.exec<{ id: number; count: number; total: number }>(query).toArray()[0];
  }
}
