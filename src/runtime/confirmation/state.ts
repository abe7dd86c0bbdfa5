import type { Batch } from "../core/batch.ts";

/** What an approver is shown. */
export interface Proposal {
  server: string;
  tool: string;
  caller: string;
  /** Set for `by: caller`, where the caller's own key may decide too. */
  callerId?: string;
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
  /** Where the token is for the calls that a script queued. */
  batch?: Batch;
  decidedBy?: string;
  /** Who spent the token, and when it would have expired. Absent where version 0.1.0 spent it. */
  spentBy?: { callId: string; attemptId: string; expiresAt: number };
  outcome?: string;
}

/** How a call that presents a token identifies itself. */
export interface Fingerprint {
  /** One for each channel whose tokens the call may use. */
  bindings: string[];
  /** Unlike a binding, it stays the same when the tool's definition changes. */
  callId: string;
  caller: string;
}

export type Verdict =
  | { status: "ready" | "invalid" | "waiting" | "declined"; decidedBy?: string }
  | { status: "spent"; isSameCall: boolean; outcome?: string };

/** Anyone who has a token may learn that it is spent. Only the call that spent it learns how that ended. */
export function verdictOf(
  state: ConfirmationState | null,
  { bindings, callId, caller }: Fingerprint,
): Verdict {
  if (!state) return { status: "invalid" };
  const isBound = bindings.includes(state.binding);
  if (state.status !== "spent")
    return isBound ? { status: state.status, decidedBy: state.decidedBy } : { status: "invalid" };
  const isSameCall = isBound || state.spentBy?.callId === callId;
  // Version 0.1.0 kept no `spentBy`. It gave a token to its caller alone, unless it was for an approver's link.
  const isOwnOldToken = !state.spentBy && (state.proposal?.caller ?? caller) === caller;
  return { status: "spent", isSameCall, outcome: isSameCall || isOwnOldToken ? state.outcome : undefined };
}

/** What has come of asking a person about one call, for when the model repeats it without a token. */
export interface History {
  declined?: boolean;
  /** The endpoint through which a question went out and no reply came. */
  unansweredAt?: string;
  /** The token of the approval link that was offered in place of the question. */
  approval?: string;
}
