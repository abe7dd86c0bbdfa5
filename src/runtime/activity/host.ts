import type { Settings } from "../../catalog/settings.ts";
import type { ObjectContext } from "../core/context.ts";
import { DAY_MS, type EndedCall, type Entry, mayHaveChanged } from "./model/entry.ts";
import { gather } from "./read/gather.ts";
import { listCalls } from "./read/list.ts";
import type { Query } from "./read/query.ts";
import { summarise } from "./read/summary.ts";
import { askHost } from "./store/ask.ts";
import { Directory, DIRECTORY, type Listing } from "./store/directory.ts";
import { ActivityLog, type Journal } from "./store/log.ts";

const LISTING_RETRY_MS = [0, 1000, 10_000];

/** All that an object does for the activity log, as a caller's own, as the directory or as a reader. */
export class Activity {
  readonly log: ActivityLog;
  readonly directory: Directory;
  readonly #ctx: DurableObjectState;
  readonly #context: ObjectContext;
  readonly #save: () => void;
  /** What the directory is being told. */
  #listing?: string;

  /** `save` stores the journal. */
  constructor(
    ctx: DurableObjectState,
    context: ObjectContext,
    journal: Journal | undefined,
    save: () => void,
  ) {
    this.log = new ActivityLog(ctx.storage.sql, journal);
    this.directory = new Directory(ctx.storage.sql);
    this.#ctx = ctx;
    this.#context = context;
    this.#save = save;
  }

  begin(entry: Entry): void {
    this.log.begin(entry);
    this.#keepListed(entry);
  }

  end(ending: EndedCall): void {
    this.log.end(ending);
    this.#keepListed(ending.entry);
  }

  async read(text: string, ids?: string[], name = ""): Promise<string> {
    const query = JSON.parse(text) as Query;
    if (ids) return JSON.stringify(await gather(this.#context, query, ids, name));
    return JSON.stringify(query.kind === "list" ? listCalls(this.log, query) : summarise(this.log, query));
  }

  async readAll(text: string): Promise<string> {
    const query = JSON.parse(text) as Query;
    // A call that ended just after midnight is listed under the day before.
    const activeSince = query.kind === "list" && query.endedSince ? query.endedSince - DAY_MS : 0;
    const { ids, unread } = this.directory.find(Math.max(query.since, activeSince), query.caller);
    return JSON.stringify({ answer: await gather(this.#context, query, ids, "activity:reader"), unread });
  }

  /** Deletes what is too old. Gives when there will be more to delete, if anything is left. */
  expire(setting: Settings["activity"]): number | undefined {
    const keptMs = setting === "off" ? 0 : setting.days * DAY_MS;
    const before = setting === "off" ? Number.MAX_SAFE_INTEGER : Date.now() - keptMs;
    // Once more for an idle caller, in case the directory could not be reached.
    const last = this.log.recent(Date.now()).at(-1);
    if (last && setting !== "off") this.#keepListed(last);
    const times = [this.log.tidy(before), this.directory.deleteBefore(before)].flatMap((time) => time ?? []);
    return times.length > 0 ? Math.min(...times) + keptMs : undefined;
  }

  /** Tells the directory of the first call of a day, and of its first write. The call does not wait. */
  #keepListed(entry: Entry): void {
    const { journal } = this.log;
    const until = (Math.floor(entry.time / DAY_MS) + 1) * DAY_MS;
    const hasWritten = mayHaveChanged(entry);
    const mark = `${until} ${entry.caller} ${hasWritten ? "wrote" : ""}`;
    const id = this.#ctx.id.name;
    if (id === undefined || journal.listed?.startsWith(mark) || this.#listing?.startsWith(mark)) return;
    this.#listing = mark;
    this.#ctx.waitUntil(this.#list({ id, name: entry.caller, until, hasWritten }, mark));
  }

  async #list(listing: Listing, mark: string): Promise<void> {
    for (const delayMs of LISTING_RETRY_MS) {
      await scheduler.wait(delayMs);
      if (!(await askHost(this.#context, DIRECTORY, (host) => host.listCaller(listing)))) continue;
      this.log.journal.listed = mark;
      this.log.journal.version++;
      this.#save();
      break;
    }
    if (this.#listing === mark) this.#listing = undefined;
  }
}
