import { cutText } from "../../formats/text/cut.ts";
import type { Call } from "../core/call.ts";
import { urlOf } from "../core/context.ts";
import { isRandomId, randomId } from "../platform/random-id.ts";
import { askConfirmation } from "./ask.ts";
import { bindingOf, type Channel, fingerprintOf } from "./binding.ts";
import { announce } from "./webhook.ts";
import { proposalOf, type Shown } from "./proposal.ts";
import type { ConfirmationState, Ending, Verdict } from "./state.ts";

export const MAX_SHOWN_CHARS = 4000;

/** One token, as one call sees it. */
export class Token {
  readonly id: string;
  readonly #call: Call;
  readonly #attemptId = randomId();

  constructor(call: Call, id: string) {
    this.id = id;
    this.#call = call;
  }

  /** A token that is good for exactly this call, by this caller, through this channel. */
  static async issue(call: Call, channel: Channel, shown: Shown): Promise<Token> {
    const token = new Token(call, randomId());
    const proposal = channel === "approval" ? await proposalOf(call, shown) : undefined;
    const binding = await bindingOf(call, channel);
    await askConfirmation(call, token.id, (object) => object.issue(binding, proposal, call.batch));
    return token;
  }

  get approvalUrl(): string {
    return urlOf(this.#call, `/approve/${this.id}`);
  }

  async state(): Promise<ConfirmationState | null> {
    if (!isRandomId(this.id)) return null;
    return askConfirmation<ConfirmationState | null>(this.#call, this.id, (object) => object.state());
  }

  async spend(channels: Channel[]): Promise<Verdict> {
    if (!isRandomId(this.id)) return { status: "invalid" };
    const fingerprint = await fingerprintOf(this.#call, channels);
    const verdict = await askConfirmation<Verdict>(this.#call, this.id, async (object) =>
      object.spend(fingerprint, this.#attemptId),
    );
    if (verdict.status === "ready") this.#call.state.approvedBy = verdict.decidedBy;
    return verdict;
  }

  /** Puts the approval in the inbox. Where only an approver can decide it, the webhook is told, once. */
  async publish(): Promise<void> {
    const isNew = await askConfirmation(this.#call, this.id, (object) => object.publish(this.id));
    if (isNew && this.#call.tool.confirm?.by === "person") announce(this.#call, this.approvalUrl);
  }

  async cancel(): Promise<void> {
    await askConfirmation(this.#call, this.id, (object) => object.cancel());
  }

  async decline(): Promise<void> {
    const fingerprint = await fingerprintOf(this.#call, ["question"]);
    await askConfirmation(this.#call, this.id, (object) => object.decline(fingerprint));
  }

  /** If this fails, the token stays spent. The call's own error matters more. */
  async restore(): Promise<void> {
    await askConfirmation(this.#call, this.id, (object) => object.restore(this.#attemptId)).catch(() => {});
  }

  /** If this fails, a repeat is told that the call may have happened. The call's own result matters more. */
  async settle(outcome: string, result: Ending["result"]): Promise<void> {
    const kept = outcome.length > MAX_SHOWN_CHARS ? `${cutText(outcome, MAX_SHOWN_CHARS)} (cut)` : outcome;
    const ending = { result, status: this.#call.state.status };
    await askConfirmation(this.#call, this.id, (object) => object.settle(kept, ending)).catch(() => {});
  }
}
