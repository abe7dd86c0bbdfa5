/** What a running script asks of the Worker, and tells it. Only text crosses, so a script holds nothing of ours. */
export interface ScriptHost {
  request(request: ScriptRequest): void;
  log(line: string): void;
}

/** A `call` or an `all`. */
export interface ScriptRequest {
  id: number;
  wantsAll: boolean;
  name: string;
  /** JSON. */
  args: string;
  line?: number;
}

export type ScriptReply =
  | { json: string }
  | { error: string; status?: number }
  /** The call waits for a confirmation, so it has no value. */
  | { queued: string };

export interface ScriptFailure {
  /** "thrown" is the script's own error; the others are limits. */
  cause: "thrown" | "steps" | "memory";
  message: string;
  line?: number;
}

/** `json` is absent if the script returned nothing. */
export type ScriptEnding = { json?: string } | ScriptFailure;

/** What the script may use during one `run` or `reply`. */
export interface Budget {
  steps: number;
  memoryBytes: number;
}

/** One script's own JavaScript engine. Each method runs it until it ends or waits, and uses up `budget.steps`. */
export interface Sandbox {
  run(code: string, inputJson: string | undefined, budget: Budget): void;
  reply(id: number, reply: ScriptReply, budget: Budget): void;
  /** Once nothing is left to wait for: an error that nothing caught is the script's failure. */
  failIfRejected(budget: Budget): void;
  /** After this, only `ending` may be used. */
  close(): void;
  /** A script that has returned may still have calls that it did not await. A failure is final. */
  readonly ending: ScriptEnding | undefined;
  readonly memoryBytes: number;
}

/** The catalog module supplies it, so that only a Worker with scripts carries it. */
export interface ScriptEngine {
  open(host: ScriptHost): Promise<Sandbox>;
}
