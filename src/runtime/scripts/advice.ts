import { adviceOnArguments, adviceOnNames } from "../advice/wrong-call.ts";
import { InvalidArguments } from "../arguments/check.ts";
import type { Call } from "../core/call.ts";
import type { ToolError } from "../core/tool-error.ts";
import type { ScriptScope } from "../core/script.ts";
import { textOfCall } from "./report.ts";

/** A script may catch its errors and go on, and must not be a way to run a thousand searches. */
const MOST_ADVISED = 3;
const MOST_NAMES = 8;
const CALLED_NAME = /\b(?:call|all)\(\s*["'`]([\w./-]{1,128})["'`]\s*[,)]/g;

/** Words a script's failed calls. A wrong name or argument is answered with the right signature. */
export class Adviser {
  readonly #given = new Map<string, Promise<string>>();

  async textOf(error: ToolError, name: string, call: Call, scope?: ScriptScope): Promise<string> {
    const isUnknown = error.kind === "unknown_tool";
    const uses = scope?.tool.script?.uses;
    if (uses && isUnknown)
      return `${error.text} This script's uses are: ${uses.map(({ names }) => names[0]).join(", ")}.`;
    // The caller could follow no advice on a script that the operator wrote.
    if (uses || !(isUnknown || error instanceof InvalidArguments)) return textOfCall(error);
    if (!this.#given.has(name) && this.#given.size < MOST_ADVISED)
      this.#given.set(
        name,
        isUnknown ? adviceOnNames(call, namesIn(call, name)) : adviceOnArguments(call, name),
      );
    error.message += (await this.#given.get(name)?.catch(() => "")) ?? "";
    return textOfCall(error);
  }
}

/** The script's other guesses are checked too, or each would take a run of its own to be found wrong. */
function namesIn({ input }: Call, failed: string): string[] {
  const written = Array.from(String(input.code).matchAll(CALLED_NAME), ([, name = ""]) => name);
  return [...new Set([failed, ...written])].slice(0, MOST_NAMES);
}
