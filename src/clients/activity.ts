/** A call, as `GET /admin/activity` gives it. The members are in the order of the CSV's columns. */
export interface LoggedCall {
  /** When it began, in ISO 8601. */
  time: string;
  caller: string;
  server: string;
  /** Null if there is no such tool. */
  tool: string | null;
  outcome: string;
  status: number | null;
  method: string | null;
  path: string | null;
  ms: number | null;
  /** Of the result: characters, or bytes for a file. */
  size: number | null;
  /** What became of a write. */
  effect: "not sent" | "refused" | "done" | "may have happened" | null;
  approvedBy: string | null;
  script: string | null;
  reason: string | null;
  id: string;
}

export interface ActivityPage {
  calls: LoggedCall[];
  nextCursor: string | null;
  /** Anonymous addresses whose calls are left out, because there are too many. */
  unreadCallers?: number;
}
