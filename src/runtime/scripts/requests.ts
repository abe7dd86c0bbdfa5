import { mayHavePages } from "../../catalog/tool.ts";
import { cutText } from "../../formats/text/cut.ts";
import { parseUnrounded } from "../arguments/unrounded.ts";
import type { Call, PageOptions } from "../core/call.ts";
import type { ScriptReply, ScriptRequest } from "../core/engine.ts";
import { SCRIPT_LIMITS } from "../core/script.ts";
import { toToolError } from "../core/to-tool-error.ts";
import { ToolError, type ToolErrorKind } from "../core/tool-error.ts";
import type { ToolResult } from "../core/tool-result.ts";
import { allRecords } from "../paging/all-records.ts";
import { Adviser } from "./advice.ts";
import { enqueue, mustWait, Queued } from "./queue.ts";
import { type Step, takeStep, valueOf } from "./step.ts";

const READ_ONLY = { advice: "This script may only read: use run_write_script." };

/** A script that catches one of these has learned nothing about the record that it asked for. */
const SAYS_NOTHING = new Set<ToolErrorKind>([
  "limited",
  "unavailable",
  "timeout",
  "unreachable",
  "too_large",
  "bad_response",
]);

export interface Requester {
  call: Call;
  /** What all of the script's steps share. */
  base: Omit<Step, "admit" | "line">;
  signal: AbortSignal;
  /** Counts against the script's limits, and stops it at one. */
  spend(calls: number, chars: number): void;
}

/** Answers a script's `call`s and `all`s. */
export class Requests {
  readonly #script: Requester;
  readonly #adviser = new Adviser();
  /** Settles once the latest call is known to be made or queued. */
  #decided: Promise<void> = Promise.resolve();

  constructor(script: Requester) {
    this.#script = script;
  }

  async answer(request: ScriptRequest): Promise<ScriptReply> {
    try {
      const json = await (request.wantsAll ? this.#all(request) : this.#one(request));
      return { json };
    } catch (thrown) {
      if (thrown instanceof Queued) return { queued: thrown.message };
      const error = thrown instanceof ToolError ? thrown : toToolError(thrown, {});
      // A 404 may be the answer to "is it there?", but no error makes a list empty.
      if (
        request.wantsAll ||
        SAYS_NOTHING.has(error.kind) ||
        (error.status ?? 0) >= 500 ||
        error.status === 429
      )
        this.#script.base.ledger.failures.add(
          `${labelOf(request)} gave an error: ${cutText(error.message, 200)}`,
        );
      const { call, base } = this.#script;
      return {
        error: await this.#adviser.textOf(error, request.name, call, base.scope),
        status: error.status,
      };
    }
  }

  async #one(request: ScriptRequest): Promise<string> {
    const result = await this.#step(request, {});
    if (!result.ok) throw result;
    if (result.paging?.next || result.paging?.isUncertain) {
      const advice = result.paging.next ? ". all() gives every page" : ", and there may be more";
      this.#script.base.ledger.warnings.add(`${labelOf(request)} gave one page${advice}.`);
    }
    if (result.partial)
      this.#script.base.ledger.warnings.add(
        `${labelOf(request)} gave only a part of a ${result.partial === "range" ? "file" : "stream"}.`,
      );
    const json = JSON.stringify(valueOf(result));
    this.#script.spend(0, json.length);
    return json;
  }

  async #all(request: ScriptRequest): Promise<string> {
    let chars = 0;
    const records = await allRecords(async (options) => {
      if (options.page) this.#script.spend(1, 0);
      const result = await this.#step(request, options);
      if (!result.ok) return result;
      // Page by page, so that a list without end is stopped before it fills the Worker's memory.
      const { length } = (result.type === "json" && result.source) || JSON.stringify(result.value);
      this.#script.spend(0, length);
      if ((chars += length) > SCRIPT_LIMITS.listChars)
        return new ToolError(
          "too_large",
          `The list is over ${SCRIPT_LIMITS.listChars / 2 ** 20} MiB. Narrow it with a filter.`,
        );
      return result.partial
        ? new ToolError("bad_response", `${request.name} gave only a part of its answer.`)
        : result;
    });
    return JSON.stringify(records);
  }

  /** Calls run side by side, but are made or queued in the order in which the script asked for them. */
  async #step(request: ScriptRequest, page: PageOptions): Promise<ToolResult | ToolError> {
    const { call, base, signal } = this.#script;
    const { promise, resolve: decide } = Promise.withResolvers<void>();
    const earlier = this.#decided;
    if (base.ledger.mayQueue) this.#decided = promise;
    await earlier;

    const step: Step = {
      ...base,
      path: [...base.path, request.name],
      line: request.line,
      async admit(inner) {
        decide();
        if (request.wantsAll && (!mayHavePages(inner.tool) || mustWait(inner, step)))
          throw new ToolError(
            "refused",
            `all is for lists, and ${request.name} is a write or is guarded. Use call.`,
          );
        if (mustWait(inner, step)) await enqueue(inner, step);
      },
    };
    const readOnly = call.readOnly ?? (call.tool.annotations.readOnlyHint ? READ_ONLY : undefined);
    try {
      if (signal.aborted) return new ToolError("cancelled", "The script has stopped.");
      const input = parseUnrounded(request.args);
      return await takeStep(call, step, input, { ...page, signal, readOnly, flatArguments: true });
    } finally {
      decide();
    }
  }
}

const labelOf = ({ name, line }: ScriptRequest): string =>
  `${cutText(name, 128)}${line ? ` (line ${line})` : ""}`;
