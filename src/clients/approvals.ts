import { timeSince } from "../formats/text/format.ts";

/** What `/approvals` answers, and how the pages and the CLI word it. */

export const DECISIONS = ["approve", "decline", "withdraw"] as const;

export type Decision = (typeof DECISIONS)[number];

export const isDecision = (text: unknown): text is Decision => DECISIONS.some((each) => each === text);

export const STATUS_WORDS = {
  waiting: "Waiting",
  approved: "Approved, not made yet",
  running: "Being made",
  succeeded: "Made",
  refused: "Refused by the API",
  failed: "Failed",
  unknown: "May have been made",
  declined: "Declined",
  void: "Void",
  expired: "Expired",
};

export type ApprovalStatus = keyof typeof STATUS_WORDS;

/** Whether the call may still be made. */
export const isOpen = (status: ApprovalStatus): boolean => status === "waiting" || status === "approved";

export interface ListedApproval {
  id: string;
  status: ApprovalStatus;
  /** ISO 8601, as is each time here. Absent where version 0.1.0 asked. */
  askedAt?: string;
  /** When it can no longer be decided, used or opened. */
  expiresAt: string;
  server: string;
  tool: string;
  caller: string;
  message: string;
  isDestructive: boolean;
  decidedBy?: string;
  /** The API's answer to the call. */
  httpStatus?: number;
  /** Whether whoever asks may approve or decline it now. */
  mayDecide: boolean;
  /** Whether it is approved and unused, and whoever asks may take that back. */
  mayWithdraw: boolean;
}

export interface ShownCall {
  tool: string;
  title?: string;
  description?: string;
  isDestructive?: boolean;
  /** The method and URL, with a name in braces in place of each credential. */
  request?: string;
  message?: string;
  /** JSON. */
  arguments: string;
  preview?: string;
}

export interface ApprovalDetails extends ListedApproval {
  /** The caller's variables, which may choose the tenant. */
  vars: Record<string, string | number | boolean>;
  /** What went before, such as the same call, and each daily limit that would refuse it now. */
  notes: string[];
  /** When the previews were fetched. Absent where version 0.1.0 asked. */
  previewedAt?: string;
  /** Several where a script queued them. */
  calls: ShownCall[];
}

/** The API may have changed since, so a preview never goes without its age. The time stays true on a page left open. */
export function previewHeading({ previewedAt }: ApprovalDetails): string {
  if (!previewedAt) return "Preview, as it was when asked";
  return `Preview, as it was at ${previewedAt.slice(11, 16)} UTC (${timeSince(Date.parse(previewedAt))} ago)`;
}
