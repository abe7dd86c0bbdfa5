import { DurableObject } from "cloudflare:workers";
import type { Batch } from "../core/batch.ts";
import { randomId } from "../platform/random-id.ts";
import {
  type ConfirmationState,
  type Fingerprint,
  type History,
  type Proposal,
  type Verdict,
  verdictOf,
} from "./state.ts";

const MINUTE = 60_000;
const LIFETIME_MS = { unattended: 10 * MINUTE, approval: 60 * MINUTE, spent: 24 * 60 * MINUTE };
const STATE = "state";
const HISTORY = "history";

/**
 * Named by a token, it stores `state`, a `ConfirmationState`, and `pass:<id>`, the hash of a key that
 * opened its approval page. Named `call:<callId>`, it stores `history`, a `History`. An alarm deletes all.
 *
 * Every method decides without waiting, so of any number of calls at once only one spends the token.
 * Every method is safe to repeat.
 */
export class Confirmation extends DurableObject {
  readonly #rows = this.ctx.storage.kv;

  /** With a proposal, the token is no good until a person has approved it. */
  issue(binding: string, proposal?: Proposal, batch?: Batch): void {
    const expiresAt = Date.now() + (proposal ? LIFETIME_MS.approval : LIFETIME_MS.unattended);
    this.#rows.put(STATE, { binding, status: proposal ? "waiting" : "ready", expiresAt, proposal, batch });
    void this.ctx.storage.setAlarm(expiresAt);
  }

  /** "ready" means that this attempt, and no other, may act. */
  spend(fingerprint: Fingerprint, attemptId: string): Verdict {
    const state = this.state();
    if (state?.spentBy?.attemptId === attemptId) return { status: "ready", decidedBy: state.decidedBy };
    const verdict = verdictOf(state, fingerprint);
    if (state && verdict.status === "ready") {
      const spentBy = { callId: fingerprint.callId, attemptId, expiresAt: state.expiresAt };
      this.#change({ status: "spent", spentBy, expiresAt: Date.now() + LIFETIME_MS.spent });
    }
    return verdict;
  }

  /** Undoes `spend`, for an attempt that sent nothing. */
  restore(attemptId: string): void {
    const spentBy = this.state()?.spentBy;
    if (spentBy?.attemptId !== attemptId) return;
    this.#change({ status: "ready", spentBy: undefined, expiresAt: spentBy.expiresAt });
  }

  /** Keeps what happened, for whoever repeats the token. */
  settle(outcome: string): void {
    this.#change({ outcome });
  }

  /** The user's no to the client's question. */
  decline(fingerprint: Fingerprint): void {
    if (verdictOf(this.state(), fingerprint).status === "ready") this.#change({ status: "declined" });
  }

  /** The first decision stands. */
  decide(approved: boolean, approver: string): ConfirmationState | null {
    const state = this.state();
    if (state?.status === "waiting") {
      // An approval in the last minute must still leave time to use it.
      const expiresAt = Math.max(state.expiresAt, Date.now() + LIFETIME_MS.unattended);
      this.#change({ status: approved ? "ready" : "declined", decidedBy: approver, expiresAt });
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

  history(): History {
    return this.#unexpired<History>(HISTORY) ?? {};
  }

  remember(change: History): void {
    const expiresAt = Date.now() + LIFETIME_MS.approval;
    this.#rows.put(HISTORY, { ...this.history(), ...change, expiresAt });
    void this.ctx.storage.setAlarm(expiresAt);
  }

  override async alarm(): Promise<void> {
    const kept = this.#unexpired(STATE) ?? this.#unexpired(HISTORY);
    await (kept ? this.ctx.storage.setAlarm(kept.expiresAt) : this.ctx.storage.deleteAll());
  }

  #unexpired<T>(row: string): (T & { expiresAt: number }) | null {
    const value = this.#rows.get<T & { expiresAt: number }>(row);
    return value && value.expiresAt > Date.now() ? value : null;
  }

  #change(change: Partial<ConfirmationState>): void {
    const state = this.state();
    if (state) this.#rows.put(STATE, { ...state, ...change });
  }
}
