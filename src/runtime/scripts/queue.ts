import { digits } from "../../formats/text/format.ts";
import { argumentsOf, definitionOf } from "../confirmation/binding.ts";
import { messageOf, previewOf } from "../confirmation/propose.ts";
import { shownRequestOf } from "../confirmation/shown-request.ts";
import type { QueuedCall } from "../core/batch.ts";
import type { Call } from "../core/call.ts";
import { ToolError } from "../core/tool-error.ts";
import { limit } from "../stages/limit.ts";
import type { Step } from "./step.ts";

/** The queue is stored in one row of a Durable Object, beside what an approver is shown of it. */
const MAX_QUEUE_CHARS = 300_000;

/** Ends a call that now waits in its script's queue. No token exists yet, so a script has none to catch. */
export class Queued extends ToolError {
  constructor(tool: string) {
    super(
      "unconfirmed",
      `${tool} is queued for confirmation, so it has no value yet. Do not read its result; use it in a later script.`,
    );
  }
}

/** Writes keep their order, so those after a guarded call wait with it. A script tool's are judged one by one. */
export function mustWait(
  { tool }: Call,
  { ledger, isConfirmed }: Pick<Step, "ledger" | "isConfirmed">,
): boolean {
  if (isConfirmed) return false;
  return (
    tool.confirm !== undefined ||
    (ledger.queue.length > 0 && tool.kind === "http" && !tool.annotations.readOnlyHint)
  );
}

/** Takes the call's place in the queue at once, and then fetches its preview. */
export async function enqueue(
  call: Call,
  { ledger, path, line }: Pick<Step, "ledger" | "path" | "line">,
): Promise<never> {
  const { server, tool } = call;
  const guard = tool.confirm;
  if (!ledger.mayQueue)
    throw new ToolError(
      "refused",
      `${tool.name} needs a confirmation. Call it by itself, or in run_write_script.`,
    );

  const queued: QueuedCall = {
    server: server.info.name,
    tool: tool.name,
    path,
    arguments: JSON.stringify(guard ? argumentsOf(call) : call.input),
    binding: "",
    line,
    by: guard?.by,
    isDestructive: tool.annotations.destructiveHint,
    request: shownRequestOf(call),
  };
  ledger.queue.push(queued);
  try {
    queued.binding = await definitionOf(call);
    if (guard?.message) queued.message = messageOf(call, guard);
    if (guard?.preview) queued.preview = await limit(call, "propose", () => previewOf(call, guard));
    if ((ledger.queuedChars += JSON.stringify(queued).length) > MAX_QUEUE_CHARS)
      throw new ToolError(
        "too_large",
        `One confirmation holds ${digits(MAX_QUEUE_CHARS)} characters of calls and previews. Queue fewer at once.`,
      );
  } catch (error) {
    ledger.queue.splice(ledger.queue.indexOf(queued), 1);
    throw error;
  }
  throw new Queued(tool.name);
}
