import { DurableObject } from "cloudflare:workers";

/** How the go-ahead arrives: as a tool argument, as the user's reply to the client, or from an approver. */
export type Channel = "argument" | "question" | "approval";

/** What an approver is shown. */
export interface Proposal {
  server: string;
  tool: string;
  caller: string;
  /** JSON. */
  arguments: string;
  message: string;
  preview: string;
}

export interface ConfirmationState {
  /** A hash of the caller and its account, the channel, the tool's definition and the arguments. */
  binding: string;
  status: "waiting" | "ready" | "declined" | "spent";
  expiresAt: number;
  proposal?: Proposal;
  decidedBy?: string;
  outcome?: string;
}

export type Verdict =
  | { status: "granted" }
  | { status: "invalid" }
  | { status: "waiting" }
  | { status: "declined" }
  | { status: "spent"; outcome?: string };

const MINUTE = 60_000;
const LIFETIME_MS = { unattended: 10 * MINUTE, approval: 60 * MINUTE, spent: 24 * 60 * MINUTE };
const STATE = "state";

/**
 * One confirmation token. Stored: `state` holds a `ConfirmationState`, until an alarm deletes it.
 * Every method decides without waiting, so of any number of calls at once only one is granted.
 */
export class Confirmation extends DurableObject {
  /** With a proposal, the token is no good until an approver has approved it. */
  issue(binding: string, proposal?: Proposal): true {
    const expiresAt = Date.now() + (proposal ? LIFETIME_MS.approval : LIFETIME_MS.unattended);
    this.#save({ binding, status: proposal ? "waiting" : "ready", expiresAt, proposal });
    void this.ctx.storage.setAlarm(expiresAt);
    return true;
  }

  spend(binding: string, declined: boolean): Verdict {
    const state = this.state();
    if (state?.binding !== binding) return { status: "invalid" };
    if (state.status !== "ready") return { status: state.status, outcome: state.outcome };
    if (declined) {
      this.#save({ ...state, status: "declined" });
      return { status: "declined" };
    }
    this.#save({ ...state, status: "spent", expiresAt: Date.now() + LIFETIME_MS.spent });
    return { status: "granted" };
  }

  /** Keeps what happened, for whoever repeats the token. */
  settle(outcome: string): void {
    const state = this.state();
    if (state) this.#save({ ...state, outcome });
  }

  /** The first decision stands. */
  decide(approved: boolean, approver: string): ConfirmationState | null {
    const state = this.state();
    if (state?.status === "waiting") {
      // An approval in the last minute must still leave time to use it.
      const expiresAt = Math.max(state.expiresAt, Date.now() + LIFETIME_MS.unattended);
      this.#save({ ...state, status: approved ? "ready" : "declined", decidedBy: approver, expiresAt });
    }
    return this.state();
  }

  state(): ConfirmationState | null {
    const state = this.ctx.storage.kv.get<ConfirmationState>(STATE);
    return state && state.expiresAt > Date.now() ? state : null;
  }

  override async alarm(): Promise<void> {
    const state = this.state();
    await (state ? this.ctx.storage.setAlarm(state.expiresAt) : this.ctx.storage.deleteAll());
  }

  #save(state: ConfirmationState): void {
    this.ctx.storage.kv.put(STATE, state);
  }
}
