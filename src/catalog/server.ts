import type { RateLimit } from "./tool.ts";

export interface SecretBinding {
  /** Each in the form that `hostOf` gives. */
  hosts: string[];
  /** There is no shared value: each key names its own. */
  perCaller?: true;
}

/** What the Worker knows of a server without opening any of its tables. */
export interface ServerInfo {
  /** Its file's name, and the first segment of its URLs. */
  name: string;
  title?: string;
  version: string;
  description?: string;
  instructions?: string;
  public?: true;
  listing: "full" | "search";
  toolCount: number;
  secrets: Record<string, SecretBinding>;
  /** The Worker variables that its templates read. */
  variables: string[];
  /** Where given, every upstream request must go to one of these; see `hostIsAllowed`. */
  allowedHosts?: string[];
  /** One budget for all callers. */
  rateLimit?: RateLimit;
}
