import type { Caller } from "../core/caller.ts";
import { type InboxEntry, maySee } from "./inbox-entry.ts";

/** The name of the one `Confirmation` object that lists approvals. Only calls that have a link reach it. */
export const INBOX = "inbox";

const KEEPS_MS = 7 * 24 * 3_600_000;
/** One caller's flood pushes out only its own. */
const MOST_OF_A_CALLER = 200;
const MOST_ENTRIES = 2000;

const TABLE = `CREATE TABLE IF NOT EXISTS inbox (
  id TEXT PRIMARY KEY, version INTEGER, caller TEXT, askedAt INTEGER, waitsUntil INTEGER, entry TEXT
) WITHOUT ROWID`;
const WAITING_THEN_NEWEST = "ORDER BY waitsUntil > ?1 DESC, askedAt DESC";

/** The list of approvals. Each token's own object stays the authority on it. */
export class Inbox {
  readonly #sql: SqlStorage;

  constructor(sql: SqlStorage) {
    this.#sql = sql;
    sql.exec(TABLE);
  }

  /** Changes may arrive out of order, so only a later `version` replaces an entry. */
  put(entry: InboxEntry, version: number): void {
    const { id, caller, askedAt, status, expiresAt } = entry;
    this.#sql.exec(
      `INSERT INTO inbox VALUES (?, ?, ?, ?, ?, ?) ON CONFLICT DO UPDATE
       SET version = excluded.version, waitsUntil = excluded.waitsUntil, entry = excluded.entry
       WHERE excluded.version > version`,
      id,
      version,
      caller,
      askedAt,
      status === "waiting" ? expiresAt : 0,
      JSON.stringify(entry),
    );
    if (status !== "waiting") return;
    this.#keep(MOST_OF_A_CALLER, caller);
    this.#keep(MOST_ENTRIES, null);
  }

  list(viewer: Caller, limit: number): InboxEntry[] {
    const seen: InboxEntry[] = [];
    const rows = this.#sql.exec<{ entry: string }>(
      `SELECT entry FROM inbox ${WAITING_THEN_NEWEST}`,
      Date.now(),
    );
    for (const row of rows) {
      const entry = JSON.parse(row.entry) as InboxEntry;
      if (maySee(viewer, entry) && seen.push(entry) === limit) break;
    }
    return seen;
  }

  /** Deletes what is too old, and says whether anything is left. */
  prune(): boolean {
    this.#sql.exec("DELETE FROM inbox WHERE askedAt <= ?", Date.now() - KEEPS_MS);
    return this.#sql.exec("SELECT 1 FROM inbox LIMIT 1").toArray().length > 0;
  }

  #keep(most: number, caller: string | null): void {
    this.#sql.exec(
      `DELETE FROM inbox WHERE id IN
       (SELECT id FROM inbox WHERE ?2 IS NULL OR caller = ?2 ${WAITING_THEN_NEWEST} LIMIT -1 OFFSET ?3)`,
      Date.now(),
      caller,
      most,
    );
  }
}
