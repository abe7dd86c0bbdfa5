import { JSException, type JSValueHandle, type QuickJS } from "quickjs-wasi";
import type { Budget, Sandbox, ScriptEnding, ScriptHost, ScriptReply } from "../runtime/core/engine.ts";
import type { GuestMethod, Instance, Listener } from "./instance.ts";
import { withExactLiterals } from "./literals.ts";
import type { Pool } from "./pool.ts";

/** Past its budget the engine is asked to stop, which names the line. After this many more steps it traps. */
const GRACE_STEPS = 5_000_000;
/** The engine polls after 10,000 calls or jumps, not all of which pass through a metered loop. */
const STEPS_PER_POLL = 10_000;
/** A request costs the Worker about as much as this many steps. */
const STEPS_PER_HOST_CALL = 500;
const MAY_HOLD_LONG_NUMBER = /(?:^|[:,[])-?(?:[\d.]{16}|[\d.]+[eE][+-]?\d{3})/;

const lineIn = (stack = ""): number | undefined => Number(/\bscript:(\d+)/.exec(stack)?.[1]) || undefined;

export class QuickJsSandbox implements Sandbox, Listener {
  ending: ScriptEnding | undefined;
  memoryBytes = 0;
  readonly #host: ScriptHost;
  /** Promises that were rejected, and that nothing has handled yet. */
  readonly #rejections = new Map<number, JSValueHandle>();
  readonly #instance: Instance;
  readonly #pool: Pool;
  readonly #vm: QuickJS;
  readonly #exports: Instance["exports"];

  constructor(host: ScriptHost, instance: Instance, pool: Pool) {
    this.#host = host;
    this.#instance = instance;
    this.#pool = pool;
    this.#vm = instance.vm;
    this.#exports = instance.exports;
    instance.listener = this;
  }

  shouldStop(): boolean {
    return (this.#exports.fuel.value -= STEPS_PER_POLL) < GRACE_STEPS;
  }

  onRejection(promise: JSValueHandle, reason: JSValueHandle, isHandled: boolean): void {
    if (isHandled) this.#rejections.delete(promise.identity);
    else this.#rejections.set(promise.identity, reason.dup());
  }

  onHostCall(args: JSValueHandle[]): JSValueHandle {
    const values = args.map((arg) => (arg.isObject ? undefined : this.#vm.dump(arg)));
    const chars = values.reduce<number>((sum, value) => sum + String(value).length, 0);
    this.#exports.fuel.value -= STEPS_PER_HOST_CALL + chars;
    return this.#vm.hostToHandle(this.#serve(values));
  }

  run(code: string, inputJson: string | undefined, budget: Budget): void {
    this.#enter(budget, () => {
      // On the code's first line, so that line numbers are the script's own.
      const script = this.#vm.evalCode(`(async function () {${withExactLiterals(code)}\n})`, "script");
      this.#guest("run", script, this.#vm.hostToHandle(inputJson));
    });
  }

  reply(id: number, reply: ScriptReply, budget: Budget): void {
    const args =
      "json" in reply
        ? [MAY_HOLD_LONG_NUMBER.test(reply.json) ? "exact" : "plain", reply.json]
        : "error" in reply
          ? ["error", reply.error, reply.status]
          : ["queued", reply.queued];
    this.#enter(budget, () =>
      this.#guest("reply", ...[id, ...args].map((arg) => this.#vm.hostToHandle(arg))),
    );
  }

  failIfRejected(budget: Budget): void {
    const [reason] = this.#rejections.values();
    if (reason) this.#enter(budget, () => this.#guest("fail", reason));
  }

  close(): void {
    // A failure may have been a trap, which leaves the instance in the middle of a call.
    if (this.ending && !("cause" in this.ending)) this.#pool.giveBack(this.#instance);
  }

  #guest(method: GuestMethod, ...args: JSValueHandle[]): void {
    const vm = this.#vm;
    vm.callFunction(this.#instance.guest[method], vm.undefined, ...args).dispose();
    for (const arg of args) arg.dispose();
  }

  #serve([verb, ...args]: unknown[]): unknown {
    const [first = "", second = ""] = args.map(String);
    switch (verb) {
      case "request": {
        const [name = "", json = "", stack] = args.slice(2).map(String);
        return this.#host.request({
          id: Number(first),
          wantsAll: args[1] === true,
          name,
          args: json,
          line: lineIn(stack),
        });
      }
      case "log":
        return this.#host.log(first);
      case "random":
        return Math.random();
      case "encode":
        return new TextEncoder().encode(first).toBase64();
      case "decode":
        return decodeBase64(first);
      case "returned":
        return void (this.ending ??= { json: args[0] === undefined ? undefined : first });
      default:
        return this.#fail(first, second);
    }
  }

  #fail(message: string, stack?: string): void {
    if (this.ending && "cause" in this.ending) return;
    const isSpent = this.#exports.fuel.value < GRACE_STEPS;
    const isFull = /^(?:\w+: )?(?:out of memory|wasm_malloc failed)/.test(message);
    this.ending = { cause: isSpent ? "steps" : isFull ? "memory" : "thrown", message, line: lineIn(stack) };
  }

  #enter(budget: Budget, work: () => void): void {
    const { fuel } = this.#exports;
    fuel.value = budget.steps + GRACE_STEPS;
    try {
      this.#exports.qjs_set_memory_limit(budget.memoryBytes);
      work();
      this.#vm.executePendingJobs();
      this.memoryBytes = this.#vm.getLinearMemorySize();
    } catch (error) {
      // A trap, or the Worker's own stack overflow, is not a `JSException`, and ends the engine.
      this.#fail(String(error), error instanceof JSException ? error.stack : undefined);
    }
    budget.steps = fuel.value - GRACE_STEPS;
    if (budget.steps < 0) this.#fail("");
  }
}

function decodeBase64(text: string): string {
  try {
    const bytes = Uint8Array.fromBase64(text, { alphabet: /[-_]/.test(text) ? "base64url" : "base64" });
    return new TextDecoder("utf-8", { fatal: true, ignoreBOM: true }).decode(bytes);
  } catch {
    throw new Error("base64.decode was not given the base64 of UTF-8 text.");
  }
}
