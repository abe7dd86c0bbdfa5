import type { Call } from "../core/call.ts";
import { urlOf } from "../core/context.ts";
import { ToolError } from "../core/tool-error.ts";
import { isRandomId, randomId } from "../platform/random-id.ts";
import { askConfirmation } from "./ask.ts";
import { summaryOf } from "./batch.ts";
import { argumentsOf, bindingOf, type Channel, fingerprintOf } from "./binding.ts";
import type { ConfirmationState, Proposal, Verdict } from "./state.ts";

export const MAX_SHOWN_CHARS = 4000;
/** An approver must see every argument, and a Durable Object's row holds 2 MB. */
const MAX_PROPOSAL_CHARS = 500_000;

type Shown = Pick<Proposal, "message" | "preview">;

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
    const proposal = channel === "approval" ? proposalOf(call, shown) : undefined;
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

  async decline(): Promise<void> {
    const fingerprint = await fingerprintOf(this.#call, ["question"]);
    await askConfirmation(this.#call, this.id, (object) => object.decline(fingerprint));
  }

  /** If this fails, the token stays spent. The call's own error matters more. */
  async restore(): Promise<void> {
    await askConfirmation(this.#call, this.id, (object) => object.restore(this.#attemptId)).catch(() => {});
  }

  /** If this fails, a repeat is told that the call may have happened. The call's own result matters more. */
  async settle(outcome: string): Promise<void> {
    const kept = outcome.length > MAX_SHOWN_CHARS ? `${outcome.slice(0, MAX_SHOWN_CHARS)}… (cut)` : outcome;
    await askConfirmation(this.#call, this.id, (object) => object.settle(kept)).catch(() => {});
  }
}

function proposalOf(call: Call, shown: Shown): Proposal {
  const { server, tool, caller } = call;
  const json = JSON.stringify(call.batch ? summaryOf(call.batch).arguments : argumentsOf(call), null, 2);
  if (json.length + shown.message.length + shown.preview.length > MAX_PROPOSAL_CHARS) {
    throw new ToolError(
      "too_large",
      `The call is too large to approve: the limit is ${MAX_PROPOSAL_CHARS} characters.`,
    );
  }
  const callerId = tool.confirm?.by === "caller" ? caller.id : undefined;
  return {
    server: server.info.name,
    tool: tool.name,
    caller: caller.name,
    callerId,
    arguments: json,
    ...shown,
  };
}
