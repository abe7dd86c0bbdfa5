import { parseExact } from "../../formats/json/exact.ts";
import { cutText } from "../../formats/text/cut.ts";
import { counted } from "../../formats/text/format.ts";
import { visibleLine } from "../../formats/text/visible.ts";
import type { Batch, QueuedCall } from "../core/batch.ts";
import type { Call } from "../core/call.ts";
import { shortJson } from "./excerpt.ts";

/** Every call is listed. They share this much room for their arguments, and as much for their previews. */
const LIST_CHARS = 8000;
const LEAST_CHARS_EACH = 150;

/** A script may have written before it queued anything. */
export const nothingDone = ({ batch }: Call): string =>
  batch ? "None of the queued calls was made" : "Nothing was done";

const wordsOn = ({ message, preview }: QueuedCall): string[] =>
  [message?.replaceAll("\n", " "), preview && `Preview: ${visibleLine(preview)}`].flatMap(
    (text) => text || [],
  );

/** The queue, for a model or for its user. */
export function listOf({ calls }: Batch): string[] {
  const maxChars = Math.max(LEAST_CHARS_EACH, Math.floor(LIST_CHARS / calls.length));
  return calls.flatMap((call, index) => [
    `${index + 1}. ${call.tool} ${visibleLine(shortJson(parseExact(call.arguments), maxChars))}`,
    ...wordsOn(call).map((text) => `   ${cutText(text, maxChars)}`),
  ]);
}

/** The queue in full, for an approver. */
export const summaryOf = ({ calls }: Batch) => ({
  message: `Confirm ${counted(calls.length, "call")}, to be made in this order.`,
  preview: calls.flatMap((call, index) => wordsOn(call).map((text) => `${index + 1}. ${text}`)).join("\n"),
  arguments: calls.map((call) => ({ tool: call.tool, arguments: parseExact(call.arguments) })),
});
