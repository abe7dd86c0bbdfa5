import { droppedEntry, type EndedCall, type Entry, mayHaveChanged } from "../model/entry.ts";
import { type Quota, spendQuota } from "./quota.ts";
import { Blocks } from "./blocks.ts";

const BLOCK_SIZE = 64;
/** How long past its deadline a write's end is still waited for. */
const GRACE_MS = 300_000;
/** Calls that are dropped within this time share one entry. */
const DROPPED_SPAN_MS = 60_000;
const TOO_MANY_UNSENT = "Too many calls ended before they reached an API.";
const FULL = "The caller's log is full, so its oldest calls were deleted.";

/** Writes are stored apart, so that no number of other calls can push one out. */
const KINDS = ["writes", "others"] as const;
type Kind = (typeof KINDS)[number];

/** The end of the log, which is in no block yet. It is saved within whichever row its object writes next. */
export interface Journal extends Record<Kind, string[]> {
  /** Several of an object's rows may hold a copy. The one with the highest version is current. */
  version: number;
  running: Record<string, Entry>;
  /** The entries that are still counting dropped calls, by why those were dropped. */
  dropped: Record<string, Entry>;
  quota: Quota;
  /** What the directory was last told. */
  listed?: string;
}

/** One caller's activity, inside that caller's object. */
export class ActivityLog {
  readonly journal: Journal;
  readonly blocks: Record<Kind, Blocks>;

  constructor(sql: SqlStorage, journal?: Journal) {
    this.journal = journal ?? { version: 0, running: {}, dropped: {}, quota: [], writes: [], others: [] };
    this.blocks = { writes: new Blocks(sql, "activity_writes"), others: new Blocks(sql, "activity_others") };
  }

  /** The entries that are in no block. */
  recent(now: number): Entry[] {
    const { running, dropped, writes, others } = this.journal;
    return [
      ...Object.values(running).map((entry) => (entry.time + entry.ms < now ? interrupted(entry) : entry)),
      ...Object.values(dropped),
      ...(JSON.parse(`[${[...writes, ...others].join()}]`) as Entry[]),
    ];
  }

  /** Puts a write on record before it is sent. */
  begin(entry: Entry): void {
    this.#closeOverdue(Date.now());
    // An admission that was given up on can arrive after its call's end.
    if (!this.#isInJournal(entry)) this.journal.running[entry.id] = entry;
    this.journal.version++;
  }

  end({ entry, isUnsent, wasBegun, isRepeat }: EndedCall): void {
    const { journal } = this;
    const wasRunning = entry.id in journal.running;
    if (wasBegun && !wasRunning) return;
    if (isRepeat && (this.#isInJournal(entry) || KINDS.some((kind) => this.blocks[kind].has(entry)))) return;
    journal.version++;
    if (wasRunning) delete journal.running[entry.id];
    if (entry.outcome === "dropped") this.#noteDropped(entry);
    else if (!isUnsent || spendQuota(journal.quota, Date.now())) this.#append(entry);
    else this.#noteDropped(droppedEntry(entry, 1, TOO_MANY_UNSENT));
  }

  /** Moves the journal's calls into blocks, and deletes the blocks before `time`. Gives the time of the oldest block left. */
  tidy(time: number): number | undefined {
    const { journal } = this;
    this.#closeOverdue(Date.now());
    for (const entry of Object.values(journal.dropped)) this.#append(entry);
    journal.dropped = {};
    for (const kind of KINDS) if (journal[kind].length > 0) this.#seal(kind);
    journal.version++;
    const times = KINDS.flatMap((kind) => this.blocks[kind].deleteBefore(time) ?? []);
    return times.length > 0 ? Math.min(...times) : undefined;
  }

  #isInJournal({ id }: Entry): boolean {
    const start = `{"id":"${id}"`;
    return KINDS.some((kind) => this.journal[kind].some((line) => line.startsWith(start)));
  }

  #closeOverdue(now: number): void {
    for (const entry of Object.values(this.journal.running)) {
      if (entry.time + entry.ms + GRACE_MS > now) continue;
      delete this.journal.running[entry.id];
      this.#append(interrupted(entry));
    }
  }

  #noteDropped(entry: Entry): void {
    const why = entry.detail ?? "";
    const open = this.journal.dropped[why];
    if (open && entry.time - open.time < DROPPED_SPAN_MS) {
      open.count = (open.count ?? 0) + (entry.count ?? 0);
      open.ms = Math.max(open.ms, entry.time - open.time);
      return;
    }
    this.journal.dropped[why] = entry;
    if (open) this.#append(open);
  }

  #append(entry: Entry): void {
    const kind = mayHaveChanged(entry) ? "writes" : "others";
    if (this.journal[kind].push(JSON.stringify(entry)) >= BLOCK_SIZE) this.#seal(kind);
  }

  #seal(kind: Kind): void {
    const lines = this.journal[kind].splice(0);
    const deleted = this.blocks[kind].add(lines);
    if (deleted > 0) this.#noteDropped(droppedEntry(JSON.parse(lines.at(-1) ?? "") as Entry, deleted, FULL));
  }
}

const interrupted = (entry: Entry): Entry => ({ ...entry, outcome: "interrupted" });
