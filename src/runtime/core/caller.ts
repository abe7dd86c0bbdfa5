import type { Rules } from "../../catalog/settings.ts";

/** Whoever is calling, however they proved it. */
export interface Caller {
  /** Never shared by two callers. Limits, confirmations and sessions are bound to it. */
  id: string;
  /** For logs, pages and `{{caller.name}}`. */
  name: string;
  rules: Rules;
  /** `owner` may also manage keys. A `key` can be revoked. */
  role: "owner" | "key" | "guest";
}
