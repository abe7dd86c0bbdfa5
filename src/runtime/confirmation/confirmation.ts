import { DurableObject } from "cloudflare:workers";
import type { Decision } from "../../clients/approvals.ts";
import type { Batch } from "../core/batch.ts";
import type { Caller } from "../core/caller.ts";
import { faultEvent, logEvent } from "../core/events.ts";
import type { Env } from "../platform/env.ts";
import { randomId } from "../platform/random-id.ts";
import { type InboxEntry, inboxEntryOf } from "./inbox-entry.ts";
import { INBOX, Inbox } from "./inbox.ts";
import {
  type ConfirmationState,
  type Ending,
  type Fingerprint,
  type History,
  type Proposal,
  type Verdict,
  verdictOf,
} from "./state.ts";

const MINUTE = 60_000;
const DAY = 24 * 60 * MINUTE;
/** `link` covers an approval that waits its hour, and is then declined. */
const LIFETIME_MS = { unattended: 10 * MINUTE, approval: 60 * MINUTE, link: 120 * MINUTE, spent: DAY };
const INBOX_PATIENCE_MS = 2000;
const STATE = "state";
const HISTORY = "history";
const LINK = "link";
const IS_INBOX = "isInbox";

/**
 * Named by a token, it stores `state`, a `ConfirmationState`, and `pass:<id>`, the hash of a key that
 * opened its approval page. Named `call:<callId>`, it stores `history`, a `History`, and `link`, the token
 * of that call's approval. Named `inbox`, it stores an `Inbox`. An alarm deletes what has expired.
 *
 * Every method decides before it waits, so of any number of calls at once only one spends the token.
 * Every method is safe to repeat.
 */
export class Confirmation extends DurableObject<Env> {
  readonly #rows = this.ctx.storage.kv;

  /** With a proposal, the token is no good until a person has approved it. */
  issue(binding: string, proposal?: Proposal, batch?: Batch): void {
    const expiresAt = Date.now() + (proposal ? LIFETIME_MS.approval : LIFETIME_MS.unattended);
    this.#rows.put(STATE, { binding, status: proposal ? "waiting" : "ready", expiresAt, proposal, batch });
    void this.ctx.storage.setAlarm(expiresAt);
  }

  /** Puts the approval in the inbox. True the first time. */
  async publish(id: string): Promise<boolean> {
    const isNew = !this.state()?.listed;
    await this.#change(isNew ? { listed: { id, version: 0 } } : {});
    return isNew;
  }

  /** "ready" means that this attempt, and no other, may act. */
  async spend(fingerprint: Fingerprint, attemptId: string): Promise<Verdict> {
    const state = this.state();
    if (state?.spentBy?.attemptId === attemptId) return { status: "ready", decidedBy: state.decidedBy };
    const verdict = verdictOf(state, fingerprint);
    if (state && verdict.status === "ready") {
      const spentBy = { callId: fingerprint.callId, attemptId, at: Date.now(), expiresAt: state.expiresAt };
      await this.#change({ status: "spent", spentBy, expiresAt: Date.now() + LIFETIME_MS.spent });
    }
    return verdict;
  }

  /** Undoes `spend`, for an attempt that sent nothing. */
  async restore(attemptId: string): Promise<void> {
    const spentBy = this.state()?.spentBy;
    if (spentBy?.attemptId !== attemptId) return;
    await this.#change({ status: "ready", spentBy: undefined, expiresAt: spentBy.expiresAt });
  }

  /** Keeps what happened: `outcome` for whoever repeats the token, and `ending` for its approver. */
  settle(outcome: string, ending: Ending): Promise<void> {
    return this.#change({ outcome, ending });
  }

  /** The user's no to the client's question. */
  async decline(fingerprint: Fingerprint): Promise<void> {
    if (verdictOf(this.state(), fingerprint).status === "ready") await this.#change({ status: "declined" });
  }

  /** For a link that another has replaced, or whose call was confirmed in another way. */
  async cancel(): Promise<void> {
    const status = this.state()?.status;
    if (status === "waiting" || status === "ready") await this.#change({ status: "void" });
  }

  /** The first decision stands, unless an approval is withdrawn before it is used. That counts as a decline. */
  async decide(decision: Decision, approver: string): Promise<ConfirmationState | null> {
    const state = this.state();
    if (state?.status === (decision === "withdraw" ? "ready" : "waiting")) {
      const approved = decision === "approve";
      // An approval in the last minute must still leave time to use it, and a no is remembered for an hour.
      const expiresAt = Math.max(
        state.expiresAt,
        Date.now() + LIFETIME_MS[approved ? "unattended" : "approval"],
      );
      await this.#change({ status: approved ? "ready" : "declined", decidedBy: approver, expiresAt });
    }
    return this.state();
  }

  /** What the approval page carries in place of a key. It is good for this token alone. */
  issuePass(keyHash: string): string {
    const pass = randomId();
    if (this.state()) this.#rows.put(`pass:${pass}`, keyHash);
    return pass;
  }

  keyHashOf(pass: string): string | null {
    return this.#rows.get<string>(`pass:${pass}`) ?? null;
  }

  state(): ConfirmationState | null {
    return this.#unexpired<ConfirmationState>(STATE);
  }

  history(): History & { link?: string } {
    return { ...this.#unexpired<History>(HISTORY), link: this.#unexpired<{ id?: string }>(LINK)?.id };
  }

  remember(change: History): void {
    this.#keep(HISTORY, { ...this.#unexpired<History>(HISTORY), ...change }, LIFETIME_MS.approval);
  }

  /** Gives the call's link: `id`, unless another has taken the place of `old` first. */
  replaceLink(old: string | undefined, id: string | undefined): string | undefined {
    const { link } = this.history();
    if (link !== undefined && link !== old) return link;
    this.#keep(LINK, { id }, LIFETIME_MS.link);
    return id;
  }

  putInInbox(entry: InboxEntry, version: number): void {
    new Inbox(this.ctx.storage.sql).put(entry, version);
    if (!this.#rows.get(IS_INBOX)) this.#keep(IS_INBOX, {}, DAY);
  }

  readInbox(viewer: Caller, limit: number): InboxEntry[] {
    return this.#rows.get(IS_INBOX) ? new Inbox(this.ctx.storage.sql).list(viewer, limit) : [];
  }

  override async alarm(): Promise<void> {
    if (this.#rows.get(IS_INBOX) && new Inbox(this.ctx.storage.sql).prune())
      return this.#keep(IS_INBOX, {}, DAY);
    const kept = this.#unexpired(STATE) ?? this.#unexpired(HISTORY) ?? this.#unexpired(LINK);
    await (kept ? this.ctx.storage.setAlarm(kept.expiresAt) : this.ctx.storage.deleteAll());
  }

  #keep(row: string, value: object, lifetimeMs: number): void {
    const expiresAt = Date.now() + lifetimeMs;
    this.#rows.put(row, { ...value, expiresAt });
    void this.ctx.storage.setAlarm(expiresAt);
  }

  #unexpired<T>(row: string): (T & { expiresAt: number }) | null {
    const value = this.#rows.get<T & { expiresAt: number }>(row);
    return value && value.expiresAt > Date.now() ? value : null;
  }

  /** The change is stored at once. The inbox is told of it, but can neither fail nor long delay it. */
  async #change(change: Partial<ConfirmationState>): Promise<void> {
    const before = this.state();
    if (!before) return;
    const state = { ...before, ...change };
    state.listed &&= { ...state.listed, version: state.listed.version + 1 };
    this.#rows.put(STATE, state);
    const { listed, proposal } = state;
    if (!listed || !proposal) return;
    const told = (this.env.CONFIRMATIONS as unknown as DurableObjectNamespace<Confirmation>)
      .getByName(INBOX)
      .putInInbox(inboxEntryOf(listed.id, state, proposal), listed.version)
      .catch((error: unknown) => logEvent(faultEvent(error)));
    await Promise.race([told, scheduler.wait(INBOX_PATIENCE_MS)]);
  }
}
