import { isAnonymousId } from "../../../policy/anonymous.ts";

/** The name of the object that knows who has a log. No call waits for it. */
export const DIRECTORY = "activity:directory";

/** Each costs the owner's view a request, and strangers can have any number. */
const MAX_ADDRESSES_READ = 1000;

/** What a caller's object tells the directory, on each day that it is used. */
export interface Listing {
  id: string;
  name: string;
  /** A time by which all the calls that it has logged had begun. */
  until: number;
  hasWritten: boolean;
}

/** Everyone who has a log, including those whom `postern.yaml` does not name, or no longer does. */
export class Directory {
  readonly #sql: SqlStorage;

  constructor(sql: SqlStorage) {
    this.#sql = sql;
  }

  get exists(): boolean {
    return this.#sql.exec("PRAGMA table_info(activity_callers)").toArray().length > 0;
  }

  add({ id, name, until, hasWritten }: Listing): void {
    this.#sql.exec(
      `CREATE TABLE IF NOT EXISTS activity_callers
       (name TEXT, id TEXT, until INTEGER, has_written INTEGER, PRIMARY KEY (name, id)) WITHOUT ROWID`,
    );
    this.#sql.exec(
      `INSERT INTO activity_callers VALUES (?, ?, ?, ?) ON CONFLICT DO UPDATE
       SET until = max(until, excluded.until), has_written = max(has_written, excluded.has_written)`,
      name,
      id,
      until,
      Number(hasWritten),
    );
  }

  /** The objects that may hold calls since then, and how many addresses are left out. */
  find(since: number, name?: string): { ids: string[]; unread: number } {
    if (!this.exists) return { ids: [], unread: 0 };
    const rows = this.#sql.exec<{ id: string }>(
      `SELECT id FROM activity_callers WHERE until >= ? ${name === undefined ? "" : "AND name = ?"}
       ORDER BY has_written DESC, until DESC, id`,
      ...(name === undefined ? [since] : [since, name]),
    );
    const ids = new Set(rows.toArray().map(({ id }) => id));
    const { addresses = [], named = [] } = Object.groupBy(ids, (id) =>
      isAnonymousId(id) ? "addresses" : "named",
    );
    const unread = addresses.splice(MAX_ADDRESSES_READ).length;
    return { ids: [...named, ...addresses], unread };
  }

  /** Gives the time of the oldest listing that is left. */
  deleteBefore(time: number): number | undefined {
    if (!this.exists) return undefined;
    this.#sql.exec("DELETE FROM activity_callers WHERE until < ?", time);
    const { oldest } = this.#sql
      .exec<{ oldest: number | null }>("SELECT min(until) AS oldest FROM activity_callers")
      .one();
    if (oldest === null) this.#sql.exec("DROP TABLE activity_callers");
    return oldest ?? undefined;
  }
}
