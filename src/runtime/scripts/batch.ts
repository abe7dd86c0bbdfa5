import { CONFIRMATION_ARGUMENT, type ScriptTool } from "../../catalog/tool.ts";
import { counted } from "../../formats/text/format.ts";
import { parseUnrounded } from "../arguments/unrounded.ts";
import { callIdOf, definitionOf } from "../confirmation/binding.ts";
import { confirm } from "../confirmation/confirm.ts";
import { shortJson } from "../confirmation/excerpt.ts";
import { Token } from "../confirmation/token.ts";
import type { Batch, QueuedCall } from "../core/batch.ts";
import { type Call, newCallState } from "../core/call.ts";
import { toToolError } from "../core/to-tool-error.ts";
import { mayHaveHappened, ToolError, unconfirmed } from "../core/tool-error.ts";
import type { ToolResult } from "../core/tool-result.ts";
import { authorise } from "../stages/authorise.ts";
import { resolve } from "../stages/resolve.ts";
import { Ledger } from "./ledger.ts";
import { notesOf, resultOf, ScriptError, textOfCall, writesOf } from "./report.ts";
import { type Invoke, type Step, takeStep, valueOf } from "./step.ts";

const RUNS_ANEW =
  "Without a confirmation the script runs anew, and repeats any write that it made before it queued a call.";

/** The script's call, guarded as strictly as any call in its queue. */
function guarded(call: Call, tool: ScriptTool, batch: Batch): Call {
  const by = batch.calls.some((queued) => queued.by === "person") ? "person" : "caller";
  return { ...call, tool: { ...tool, confirm: { by } }, batch };
}

/** Asks for one go-ahead for all that a script queued. */
export async function proposeQueue(
  call: Call,
  tool: ScriptTool,
  ledger: Ledger,
  value: unknown,
): Promise<ToolResult> {
  const returned =
    value === null ? [] : [`Before these calls, the script returned: ${shortJson(value, 1000)}`];
  const hasWritten = ledger.writes.some(
    ({ effect, isLikelyRead }) => mayHaveHappened(effect) && !isLikelyRead,
  );
  const batch = {
    callId: await callIdOf(call),
    calls: ledger.queue,
    startedAt: call.state.startedAt,
    notes: [...notesOf(ledger), ...(hasWritten ? [RUNS_ANEW] : []), ...returned],
  };
  const act = () => Promise.reject(new Error("A script that has just run has no token."));
  return confirm(guarded(call, tool, batch), act).catch((thrown: unknown) => {
    const error = toToolError(thrown, call.state);
    if (error.kind === "unconfirmed") throw error;
    const lines = [
      error.message,
      "The queued calls were dropped, and not made.",
      ...writesOf(ledger, "full"),
    ];
    throw new ScriptError(error.kind, lines.join("\n"), { cause: error.cause });
  });
}

/** The batch whose token came with this call. A bad token never runs the script, whose first writes would be repeated. */
export async function presentedBatch(call: Call): Promise<Batch | undefined> {
  const id = call.user?.reply?.token ?? (call.input[CONFIRMATION_ARGUMENT] as string | undefined);
  if (!id && !call.user?.isReplying) return undefined;
  const batch = id ? (await new Token(call, id).state())?.batch : undefined;
  if (batch?.callId === (await callIdOf(call))) return batch;
  throw unconfirmed(
    "That confirmation has expired, or was not given for exactly this script, so nothing was done this time. If it was used over a day ago, its calls may have happened.",
    RUNS_ANEW,
  );
}

export const confirmBatch = (
  call: Call,
  tool: ScriptTool,
  batch: Batch,
  invoke: Invoke,
): Promise<ToolResult> => confirm(guarded(call, tool, batch), () => makeCalls(call, tool, batch, invoke));

/** In order, each through `invoke`, until one fails. */
async function makeCalls(
  call: Call,
  tool: ScriptTool,
  { calls, notes }: Batch,
  invoke: Invoke,
): Promise<ToolResult> {
  const ledger = new Ledger(false);
  call.state.script = ledger.id;
  const scope = tool.script && { server: call.server, tool };
  const base = { id: ledger.id, turns: ledger.turns, ledger, invoke, scope, isConfirmed: true };
  // Whoever answered a question never saw the result that told of these.
  const earlier = call.user?.reply && notes.length > 0 ? ["From the script's run:", ...notes] : [];
  const results = [];
  for (const [index, queued] of calls.entries()) {
    call.onProgress?.(`Call ${index + 1} of ${calls.length}.`);
    const outcome = await makeCall(call, queued, base).catch((error: unknown) => toToolError(error, {}));
    call.state.effect &&= ledger.effect;
    if (!outcome.ok) {
      const lines = [
        `Queued call ${index + 1} of ${calls.length} (${queued.tool}) gave an error: ${textOfCall(outcome)}`,
        `${counted(index, "call")} before it made; ${counted(calls.length - index - 1, "call")} after it not made.`,
        ...writesOf(ledger, "full"),
        ...earlier,
      ];
      throw new ScriptError(outcome.kind, lines.join("\n"));
    }
    results.push({ tool: queued.tool, value: valueOf(outcome) });
  }
  const result = resultOf(call, ledger, results);
  return { ...result, notes: [...(result.notes ?? []), ...earlier] };
}

async function makeCall(
  call: Call,
  queued: QueuedCall,
  base: Omit<Step, "admit" | "path">,
): Promise<ToolResult | ToolError> {
  const step: Step = {
    ...base,
    path: queued.path,
    line: queued.line,
    async admit(inner) {
      if ((await definitionOf(inner)) !== queued.binding)
        throw new ToolError(
          "refused",
          "The tool, or the account that it uses, has changed since the call was shown.",
        );
    },
  };
  // The caller must still be allowed each script tool that the call was reached through.
  for (const name of queued.path.slice(0, -1)) {
    const { server, tool } = await resolve(call, name, step);
    authorise({ ...call, server, tool, parent: step, state: newCallState() }, name);
    if (tool.kind === "script") step.scope = { server, tool };
  }
  return takeStep(call, step, parseUnrounded(queued.arguments), { signal: call.signal });
}
