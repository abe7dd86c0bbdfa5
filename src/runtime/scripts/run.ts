import type { ScriptTool } from "../../catalog/tool.ts";
import { parseExact } from "../../formats/json/exact.ts";
import { counted, digits } from "../../formats/text/format.ts";
import { argumentsOf } from "../confirmation/binding.ts";
import { confirm } from "../confirmation/confirm.ts";
import type { Call } from "../core/call.ts";
import { SCRIPT_LIMITS } from "../core/script.ts";
import { toToolError } from "../core/to-tool-error.ts";
import { ToolError } from "../core/tool-error.ts";
import type { ToolResult } from "../core/tool-result.ts";
import { checkOutputSchema } from "../response/output-schema.ts";
import { limit, surcharge } from "../stages/limit.ts";
import { confirmBatch, presentedBatch, proposeQueue } from "./batch.ts";
import { Evaluation } from "./evaluation.ts";
import { GIVE_THE_BODY, IS_FUNCTION } from "./failure.ts";
import { Slot, takeSlot } from "./isolate.ts";
import { Ledger } from "./ledger.ts";
import { logOf, resultOf, ScriptError, writesOf } from "./report.ts";
import type { Invoke, Step } from "./step.ts";

/** A script tool's last stages. With the token of an earlier run, it makes what that run queued and runs nothing. */
export async function runScript(call: Call, tool: ScriptTool, invoke: Invoke): Promise<ToolResult> {
  const parent = call.parent as Step | undefined;
  const batch = !parent && tool.mayQueue ? await presentedBatch(call) : undefined;
  if (batch) return confirmBatch(call, tool, batch, invoke);
  const run = () => (parent ? runNested(call, tool, parent) : runOutermost(call, tool, invoke));
  return confirm(call, () => limit(call, "act", run));
}

async function runOutermost(call: Call, tool: ScriptTool, invoke: Invoke): Promise<ToolResult> {
  const slot = await takeSlot(call.caller.id);
  const ledger = new Ledger(tool.mayQueue === true);
  call.state.script = ledger.id;
  let value: unknown;
  try {
    value = await evaluate(call, tool, { ledger, invoke, path: [], isConfirmed: false }, slot);
  } catch (thrown) {
    const { kind, message, cause } = toToolError(thrown, {});
    const writes = writesOf(ledger, "full", message);
    const rest = call.state.effect
      ? [writes.length > 0 ? "No other write was made." : "No write was made."]
      : [];
    const dropped =
      ledger.queue.length > 0
        ? [`${counted(ledger.queue.length, "queued call")} dropped, and not made.`]
        : [];
    throw new ScriptError(kind, [message, ...writes, ...dropped, ...rest, ...logOf(ledger)].join("\n"), {
      cause,
    });
  } finally {
    call.state.effect &&= ledger.effect;
    await surcharge(call, Math.floor(ledger.steps / SCRIPT_LIMITS.stepsPerCall));
  }
  if (ledger.queue.length > 0) return proposeQueue(call, tool, ledger, value);
  return resultOf(call, ledger, value);
}

/** The outermost script reports for all. This one holds no place of its own, or it could wait for its own parent. */
async function runNested(call: Call, tool: ScriptTool, parent: Step): Promise<ToolResult> {
  const value = await evaluate(call, tool, parent, new Slot(call.caller.id)).catch((error: unknown) => {
    throw error instanceof ScriptError ? error.prefixed(`In ${tool.name}:`) : error;
  });
  return resultOf(call, parent.ledger, value);
}

async function evaluate(
  call: Call,
  tool: ScriptTool,
  { ledger, invoke, path, isConfirmed }: Pick<Step, "ledger" | "invoke" | "path" | "isConfirmed">,
  slot: Slot,
): Promise<unknown> {
  const { codeChars, resultChars } = SCRIPT_LIMITS;
  const code = tool.script?.code ?? String(call.input.code);
  const scope = tool.script && { server: call.server, tool };
  const base = {
    id: ledger.id,
    turns: ledger.turns,
    ledger,
    invoke,
    path,
    scope,
    isConfirmed: isConfirmed || Boolean(tool.confirm),
  };
  let json;
  try {
    if (code.length > codeChars)
      throw new ToolError("too_large", `A script holds ${digits(codeChars)} characters at most.`);
    if (/^\s*```/.test(code)) throw new ToolError("invalid", "Send the code alone, without the ``` fence.");
    json = await new Evaluation(call, base).run(code, scope && JSON.stringify(argumentsOf(call)), slot);
  } finally {
    slot.release();
  }

  if (json === undefined) {
    if (IS_FUNCTION.test(code) && ledger.calls === 0 && !ledger.log)
      throw new ScriptError("script_error", GIVE_THE_BODY);
    if (!scope && ledger.writes.length + ledger.queue.length === 0)
      ledger.warnings.add(
        "The script returned nothing. End it with return, outside any function of your own.",
      );
    json = "null";
  }
  if (json.length > resultChars)
    throw new ScriptError(
      "too_large",
      `The script's result has ${digits(json.length)} characters, and the limit is ${digits(resultChars)}. Return less.`,
    );
  const value = parseExact(json);
  if (tool.output.schema && ledger.queue.length === 0) checkOutputSchema(value, tool.output.schema);
  return value;
}
