import type { Rules } from "../../catalog/settings.ts";
import type { RateLimit } from "../../catalog/tool.ts";
import type { Batch } from "../core/batch.ts";

export interface ToolName {
  server: string;
  tool: string;
}

/** One limit of a day, and how many calls a confirmation would add to it. */
export interface DailyLimit extends Pick<RateLimit, "perDay" | "tokensPerDay"> {
  /** The limiter's name, and the tool's there. */
  object: string;
  tool: string;
  scope: "total" | "forTool";
  /** Whose limit it is. */
  label: string;
  calls: number;
}

/** What an approver is shown. Version 0.1.0 stored none of the optional members. */
export interface Proposal extends ToolName {
  caller: string;
  /** Set for `by: caller`, where the caller's own key may decide too. */
  callerId?: string;
  /** JSON. */
  arguments: string;
  message: string;
  preview: string;
  askedAt?: number;
  title?: string;
  description?: string;
  isDestructive?: boolean;
  /** The method and URL, with no credential. */
  request?: string;
  vars?: Rules["vars"];
  /** What went before, such as the same call. */
  notes?: string[];
  dailyLimits?: DailyLimit[];
  /** What it takes to tell, without the call, that the token would be refused. See `basisHash`. */
  basis?: { callerId: string; tools: ToolName[]; hash: string };
}

/** How a confirmed call ended. It holds nothing of the response but its status. */
export interface Ending {
  result: "succeeded" | "refused" | "failed" | "unknown";
  status?: number;
}

export interface ConfirmationState {
  /** A hash of the caller and its account, the channel, the tool's definition and the arguments. */
  binding: string;
  status: "waiting" | "ready" | "declined" | "spent" | "void";
  expiresAt: number;
  proposal?: Proposal;
  /** Where the token is for the calls that a script queued. */
  batch?: Batch;
  decidedBy?: string;
  /** Who spent the token, and when it would have expired. Absent where version 0.1.0 spent it. */
  spentBy?: { callId: string; attemptId: string; at: number; expiresAt: number };
  outcome?: string;
  ending?: Ending;
  /** Once it is in the inbox: its token, and how often it has changed. */
  listed?: { id: string; version: number };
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
  if (!state || state.status === "void") return { status: "invalid" };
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
  /** The token that was last spent on it. */
  madeWith?: string;
}
