import type { QueuedCall } from "../core/batch.ts";
import type { Input, ParentScript } from "../core/call.ts";
import { SCRIPT_LIMITS } from "../core/script.ts";
import type { Effect } from "../core/tool-error.ts";
import { randomId } from "../platform/random-id.ts";

export interface Write {
  tool: string;
  input: Input;
  line?: number;
  effect: Effect;
  isLikelyRead?: true;
  /** The `id` in the API's answer. */
  id?: unknown;
  error?: string;
}

/** What a script has used and done, together with the script tools that it calls. */
export class Ledger {
  readonly id = randomId().slice(0, 16);
  readonly deadline = Date.now() + SCRIPT_LIMITS.ms;
  readonly turns: ParentScript["turns"] = new Map();
  readonly writes: Write[] = [];
  readonly queue: QueuedCall[] = [];
  /** What a reader must know before trusting the script's result. */
  readonly warnings = new Set<string>();
  /** Calls that failed for a reason that says nothing of what they asked for. */
  readonly failures = new Set<string>();
  /** Whether there is a way to confirm what is queued. */
  readonly mayQueue: boolean;
  steps = 0;
  calls = 0;
  answered = 0;
  chars = 0;
  queuedChars = 0;
  isRedacted = false;
  log = "";

  constructor(mayQueue: boolean) {
    this.mayQueue = mayQueue;
  }

  /** Of all the writes together. Nothing is called done or refused while one may have happened. */
  get effect(): Effect {
    const effects = ["unknown", "done", "refused"] as const;
    return effects.find((effect) => this.writes.some((write) => write.effect === effect)) ?? "not sent";
  }
}
