import { DurableObject } from "cloudflare:workers";
import type { Settings } from "../../catalog/settings.ts";
import { Activity } from "../activity/host.ts";
import { DAY_MS, type EndedCall, type Entry } from "../activity/model/entry.ts";
import type { ActivityHost } from "../activity/store/ask.ts";
import type { Listing } from "../activity/store/directory.ts";
import type { Journal } from "../activity/store/log.ts";
import { logEvent } from "../core/events.ts";
import type { Env } from "../platform/env.ts";
import { Counts, type Decision, type Limits, type Settlement } from "./counts.ts";
import { noUsage, type Usage } from "./usage.ts";

/** A call is over: its lease and tokens, or its entry in the log. */
export type Release = Settlement | EndedCall;

export interface AcquireParams extends Limits {
  /** A write, to put on record if it is admitted. */
  write?: Entry;
  /** Calls that have ended, to release before this one is counted. */
  releases?: Release[];
}

export type Admission = Decision | { status: "revoked" };

type Row = Partial<Usage> & { journal?: Journal };

const USAGE_PREFIX = "usage:";
const JOURNAL = "activity";
const REVOKED = "revoked";
/** So that a shorter retention in `postern.yaml` reaches an idle object too. */
const LONGEST_SLEEP_MS = 7 * DAY_MS;

/**
 * The object of one caller or server: its counts, its revocation and its activity.
 *
 * Stored: `usage:<server>/<tool>` holds a `Usage`, and `revoked` holds true. The activity's journal rides in
 * the usage row that a call writes anyway, or else in the row `activity`. An admission decides without
 * waiting, so none can interleave, and the runtime holds its answer back until the write is safe.
 */
export abstract class Limiter extends DurableObject<Env> implements ActivityHost {
  readonly #rows = this.ctx.storage.kv;
  readonly #counts: Counts;
  readonly #activity: Activity;
  #savedVersion: number;
  #revoked = this.#rows.get(REVOKED) === true;
  /** An alarm is known to be due within a day. */
  #isAlarmSet: boolean;

  protected abstract retention(): Settings["activity"];

  constructor(ctx: DurableObjectState, env: Env) {
    super(ctx, env);
    const tools = new Map<string, Usage>();
    let latest = this.#rows.get<Row>(JOURNAL)?.journal;
    for (const [row, { journal, ...usage }] of this.#rows.list<Row>({ prefix: USAGE_PREFIX })) {
      tools.set(row.slice(USAGE_PREFIX.length), { ...noUsage(), ...usage });
      if (journal && journal.version > (latest?.version ?? 0)) latest = journal;
    }
    this.#counts = new Counts(tools);
    this.#activity = new Activity(ctx, { env, onEvent: logEvent }, latest, () => this.#save());
    this.#savedVersion = latest?.version ?? 0;
    this.#isAlarmSet = tools.size > 0 || latest !== undefined;
  }

  admit(params: AcquireParams): Admission {
    for (const release of params.releases ?? []) this.#end(release);
    const admission = this.#decide(params);
    if (params.write && admission.status === "admitted") this.#activity.begin(params.write);
    this.#save();
    return admission;
  }

  /** `admit`, for every tool call: text crosses to an object and back at half the cost of nested objects. */
  admitJson(params: string): string {
    return JSON.stringify(this.admit(JSON.parse(params) as AcquireParams));
  }

  /** Takes the JSON of a list of `Release`s. */
  end(releases: string): void {
    for (const release of JSON.parse(releases) as Release[]) this.#end(release);
    this.#save();
  }

  release(tool: string, lease: string | undefined): void {
    this.#end({ tool, lease });
    this.#save();
  }

  usage(tool = ""): ReturnType<Counts["of"]> & { revoked: boolean } {
    return { ...this.#counts.of(tool), revoked: this.#revoked };
  }

  isRevoked(): boolean {
    return this.#revoked;
  }

  revoke(): true {
    this.#rows.put(REVOKED, true);
    return (this.#revoked = true);
  }

  readActivity(query: string, ids?: string[], name?: string): Promise<string> {
    return this.#activity.read(query, ids, name);
  }

  readAllActivity(query: string): Promise<string> {
    return this.#activity.readAll(query);
  }

  listCaller(listing: Listing): true {
    const { directory } = this.#activity;
    if (!directory.exists) this.#setAlarm();
    directory.add(listing);
    return true;
  }

  /** Drops counts that have been idle for a day, and activity that is too old. Other rows are not ours. */
  override async alarm(): Promise<void> {
    const now = Date.now();
    const { tools, unsaved } = this.#counts;
    for (const tool of this.#counts.dropIdle(now)) this.#rows.delete(USAGE_PREFIX + tool);
    const nextExpiry = this.#activity.expire(this.retention());

    // Rows that stay hold older journals, which a newer one must outrank.
    this.#rows.delete(JOURNAL);
    const [kept] = tools.keys();
    if (kept !== undefined) unsaved.add(kept);
    this.#isAlarmSet = false;
    if (kept !== undefined || this.#activity.log.recent(now).length > 0) return this.#save();
    this.#savedVersion = this.#activity.log.journal.version;
    if (nextExpiry !== undefined)
      return this.ctx.storage.setAlarm(Math.min(Math.max(nextExpiry, now + DAY_MS), now + LONGEST_SLEEP_MS));
    // An empty database is still billed, until it is deleted.
    if ([...this.#rows.list({ limit: 1 })].length === 0) await this.ctx.storage.deleteAll();
  }

  #decide(params: AcquireParams): Admission {
    if (this.#revoked) return { status: "revoked" };
    return params.total || params.forTool
      ? this.#counts.decide(params)
      : { status: "admitted", at: Date.now() };
  }

  #end(release: Release): void {
    if ("entry" in release) this.#activity.end(release);
    else this.#counts.settle(release);
  }

  #save(): void {
    const { tools, unsaved } = this.#counts;
    const { journal: current } = this.#activity.log;
    if (unsaved.size === 0 && current.version === this.#savedVersion) return;
    // Every row gets the journal, changed or not, since it may replace the row with the only copy.
    const journal = current.version > 0 ? current : undefined;
    for (const tool of unsaved) this.#rows.put<Row>(USAGE_PREFIX + tool, { ...tools.get(tool), journal });
    if (unsaved.size === 0) this.#rows.put<Row>(JOURNAL, { journal });
    unsaved.clear();
    this.#savedVersion = current.version;
    this.#setAlarm();
  }

  #setAlarm(): void {
    if (!this.#isAlarmSet) void this.ctx.storage.setAlarm(Date.now() + DAY_MS);
    this.#isAlarmSet = true;
  }
}
