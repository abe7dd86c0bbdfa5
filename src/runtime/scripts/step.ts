import { isRecord } from "../../formats/json/exact.ts";
import { cutText } from "../../formats/text/cut.ts";
import type { Call, Input, InvokeOptions, ParentScript } from "../core/call.ts";
import { contextOf, type RequestContext } from "../core/context.ts";
import type { ToolError } from "../core/tool-error.ts";
import type { ToolResult } from "../core/tool-result.ts";
import type { Ledger } from "./ledger.ts";

/** `invoke` hands itself to a script, since each of the two calls the other. */
export type Invoke = (
  context: RequestContext,
  name: string,
  input: Input,
  options: InvokeOptions,
) => Promise<ToolResult | ToolError>;

/** One call of a script. A script tool that it reaches carries on with the same ledger. */
export interface Step extends ParentScript {
  ledger: Ledger;
  invoke: Invoke;
  /** The names that led here, ending in this call's own. */
  path: string[];
  line?: number;
  /** Its guarded calls need no confirmation, because the script itself has had one. */
  isConfirmed: boolean;
}

/** Makes one call for the script that `call` runs, and enters it in the ledger. */
export async function takeStep(
  call: Call,
  step: Step,
  input: Input,
  options: InvokeOptions,
): Promise<ToolResult | ToolError> {
  const { ledger, path, line } = step;
  const name = path.at(-1) ?? "";
  let isScript = false;
  const admit = (inner: Call) => {
    isScript = inner.tool.kind === "script";
    return step.admit(inner);
  };
  const outcome = await step.invoke(contextOf(call), name, input, { ...options, parent: { ...step, admit } });

  const { effect } = outcome;
  // A script tool's writes are entered one by one, and a queued call is not a write yet.
  if (effect && !isScript && (outcome.ok || outcome.kind !== "unconfirmed")) {
    const detail = outcome.ok
      ? {
          id: isRecord(outcome.value) ? outcome.value.id : undefined,
          isLikelyRead: outcome.tool.isLikelyRead,
        }
      : { error: outcome.message };
    ledger.writes.push({ tool: cutText(name, 128), input, line, effect, ...detail });
  }
  if (outcome.ok) ledger.isRedacted ||= outcome.isRedacted;
  return outcome;
}

/** A tool's value as a script has it. */
export const valueOf = (result: ToolResult): unknown =>
  result.type === "bytes" ? { mediaType: result.mediaType, base64: result.value.toBase64() } : result.value;
