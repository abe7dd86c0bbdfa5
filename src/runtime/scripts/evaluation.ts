import { digits } from "../../formats/text/format.ts";
import type { Call } from "../core/call.ts";
import type { Budget, Sandbox, ScriptReply, ScriptRequest } from "../core/engine.ts";
import { SCRIPT_LIMITS } from "../core/script.ts";
import type { ToolErrorKind } from "../core/tool-error.ts";
import { errorOf, stopped } from "./failure.ts";
import type { Slot } from "./isolate.ts";
import type { ScriptError } from "./report.ts";
import { type Requester, Requests } from "./requests.ts";

const PROGRESS_EVERY_MS = 500;

/** One script's event loop. It ends only once every call that the script started has ended. */
export class Evaluation implements Requester {
  readonly call: Call;
  readonly base: Requester["base"];
  readonly #stop = new AbortController();
  readonly signal = this.#stop.signal;
  readonly #requests = new Requests(this);
  readonly #replies: [id: number, reply: ScriptReply][] = [];
  #pending = 0;
  #wake = () => {};
  #error?: ScriptError;
  #lastLine?: number;
  #reportedAt = Date.now();

  constructor(call: Call, base: Requester["base"]) {
    this.call = call;
    this.base = base;
  }

  /** The JSON that the script returned, if any. */
  async run(code: string, inputJson: string | undefined, slot: Slot): Promise<string | undefined> {
    const { ledger } = this.base;
    const engine = await this.call.catalog.engine;
    if (!engine) throw new Error("The catalog has no script engine.");
    const sandbox = await engine.open({
      request: (request) => this.#start(request),
      log: (line) => void (ledger.log += ledger.log.length > SCRIPT_LIMITS.logChars ? "" : `\n${line}`),
    });
    const enter = (work: (budget: Budget) => void) => this.#enter(sandbox, slot, code, work);
    const tooSlow = `it ran for ${SCRIPT_LIMITS.ms / 1000} seconds. Do less in one script, or use Promise.all.`;
    const timer = setTimeout(() => this.#halt("timeout", tooSlow), ledger.deadline - Date.now());
    const cancel = () => this.#halt("cancelled", "it was cancelled.");
    this.call.signal?.addEventListener("abort", cancel);
    if (this.call.signal?.aborted) cancel();

    enter((budget) => sandbox.run(code, inputJson, budget));
    while (this.#pending > 0) {
      if (sandbox.ending && !this.#error)
        ledger.warnings.add(
          "The script returned before all its calls had ended, so its result may lack them. Await every call.",
        );
      if (this.#replies.length === 0) await new Promise<void>((resolve) => (this.#wake = resolve));
      for (const [id, reply] of this.#replies.splice(0)) {
        this.#pending--;
        enter((budget) => sandbox.reply(id, reply, budget));
      }
    }
    enter((budget) => sandbox.failIfRejected(budget));
    sandbox.close();
    clearTimeout(timer);
    this.call.signal?.removeEventListener("abort", cancel);

    if (!sandbox.ending) this.#halt("script_error", "it awaits a promise that nothing will settle.");
    if (this.#error) throw this.#error;
    return (sandbox.ending as { json?: string }).json;
  }

  spend(calls: number, chars: number): void {
    const { ledger } = this.base;
    if ((ledger.calls += calls) > SCRIPT_LIMITS.calls)
      this.#halt(
        "too_large",
        `it reached the limit of ${digits(SCRIPT_LIMITS.calls)} calls, pages included. Split the work.`,
      );
    if ((ledger.chars += chars) > SCRIPT_LIMITS.transferChars)
      this.#halt(
        "too_large",
        `its calls moved over ${SCRIPT_LIMITS.transferChars / 2 ** 20} MiB. Ask for less, with a filter.`,
      );
  }

  #start(request: ScriptRequest): void {
    if (this.#error) return;
    this.#lastLine = request.line;
    this.spend(1, request.args.length);
    this.#pending++;
    void this.#requests.answer(request).then((reply) => {
      this.#replies.push([request.id, reply]);
      this.#wake();
      this.#reportProgress();
    });
  }

  #reportProgress(): void {
    const { ledger } = this.base;
    ledger.answered++;
    if (Date.now() - this.#reportedAt < PROGRESS_EVERY_MS) return;
    this.#reportedAt = Date.now();
    this.call.onProgress?.(`Calls finished: ${ledger.answered}. Writes among them: ${ledger.writes.length}.`);
  }

  #enter(sandbox: Sandbox, slot: Slot, code: string, work: (budget: Budget) => void): void {
    if (this.#error) return;
    const { ledger } = this.base;
    const budget = { steps: SCRIPT_LIMITS.steps - ledger.steps, memoryBytes: slot.room };
    work(budget);
    ledger.steps = SCRIPT_LIMITS.steps - budget.steps;
    slot.memoryBytes = sandbox.memoryBytes;
    const { ending } = sandbox;
    if (ending && "cause" in ending) this.#fail(errorOf(ending, code, this.#lastLine));
  }

  #halt(kind: ToolErrorKind, reason: string): void {
    this.#fail(stopped(kind, reason, this.#lastLine));
  }

  /** Reads and unsent writes are cancelled. A write that is under way is waited for, so that its outcome is known. */
  #fail(error: ScriptError): void {
    this.#error ??= error;
    this.#stop.abort();
  }
}
