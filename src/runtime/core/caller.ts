import type { Rules } from "../../catalog/settings.ts";

/** Whoever is calling, however they proved it. */
export interface Caller {
  /** Never shared by two callers. Limits, confirmations and sessions are bound to it. */
  id: string;
  /** For logs, pages and `{{caller.name}}`. */
  name: string;
  rules: Rules;
  /** For a person whom an approver's entry fits, beside any entry that lets them call. */
  approves?: Rules;
  /** `owner` may also manage keys and people. A `key` or a `person` can be revoked. */
  role: "owner" | "key" | "person" | "guest";
}
