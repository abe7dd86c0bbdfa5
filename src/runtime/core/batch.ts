import type { Guard } from "../../catalog/tool.ts";

/** A script's call that waits for a confirmation. */
export interface QueuedCall {
  server: string;
  tool: string;
  /** The names that lead to the tool: those of the script tools that it was called through, then its own. */
  path: string[];
  /** JSON, valid and with defaults. */
  arguments: string;
  /** A hash of the tool's definition and the caller's account, as they were shown. */
  binding: string;
  line?: number;
  /** Absent for a write that waits only because it came after a guarded call. */
  by?: Guard["by"];
  isDestructive?: boolean;
  /** The method and URL, with no credential. */
  request?: string;
  message?: string;
  preview?: string;
}

/** All that one script queued. It is stored with its token. */
export interface Batch {
  /** The call that ran the script, which alone may see or confirm the batch. */
  callId: string;
  calls: QueuedCall[];
  /** When the script began, so no preview is older. A link may be asked for later. */
  startedAt: number;
  /** What the script logged and wrote before it ended. */
  notes: string[];
}
