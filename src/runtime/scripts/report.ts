import { isRecord } from "../../formats/json/exact.ts";
import { cutText } from "../../formats/text/cut.ts";
import { counted, digits } from "../../formats/text/format.ts";
import { visibleLine } from "../../formats/text/visible.ts";
import { shortJson } from "../confirmation/excerpt.ts";
import type { Call } from "../core/call.ts";
import { SCRIPT_LIMITS } from "../core/script.ts";
import { type Effect, ToolError } from "../core/tool-error.ts";
import type { ToolResult } from "../core/tool-result.ts";
import type { Ledger, Write } from "./ledger.ts";

/** Its own words say what became of each write. */
export class ScriptError extends ToolError {
  override get text(): string {
    return this.message;
  }
}

/** The error of one of a script's calls. Its usual words, that nothing was changed, would read as true of the whole script. */
export const textOfCall = (error: ToolError): string =>
  error.effect === "not sent" && error.text !== error.message
    ? `${error.message}\nThat call was not sent.`
    : error.text;

/** Each call, each tool with its count, or the count alone. */
type Detail = "full" | "tools" | "count";

const HEADINGS: [kind: Effect | "likely read", noun: string, heading: string, advice?: string][] = [
  ["done", "write", "made", " (do not repeat)"],
  ["likely read", "read-like POST", "made"],
  ["unknown", "write", "may have been made", " (check before you repeat)"],
  ["refused", "write", "refused by the API, so not made"],
  ["not sent", "write", "not sent"],
];
const LIST_CHARS = 12_000;
const MOST_WARNINGS = 5;

/** Each value without the fields that all of them share, so that 200 writes are told apart by their ids alone. */
function differences(values: unknown[]): unknown[] {
  if (values.length < 2 || !values.every(isRecord)) return values;
  const rest = values.map((): [string, unknown][] => []);
  for (const key of new Set(values.flatMap(Object.keys))) {
    const fields = values.map((value) => value[key]);
    if (new Set(fields.map((field) => JSON.stringify(field))).size === 1) continue;
    for (const [index, field] of differences(fields).entries()) rest[index]?.push([key, field]);
  }
  return rest.map((entries) => Object.fromEntries(entries));
}

function listOf(writes: Write[], told: string): string[] {
  const maxChars = Math.min(300, Math.max(60, Math.floor(LIST_CHARS / writes.length)));
  const groups = Map.groupBy(writes, ({ tool, line }) => (line ? `${tool} (line ${line})` : tool));
  return [...groups].map(([label, group]) => {
    const inputs = differences(group.map(({ input }) => input));
    const items = group.map(({ id }, index) => {
      const own = index === 0 ? shortJson(group[0]?.input, 300) : shortJson(inputs[index], maxChars);
      const input = index > 0 && own === "{}" ? "the same" : own;
      return id === undefined ? input : `${input} → id ${shortJson(id, 60)}`;
    });
    const error = group[0]?.error ?? "";
    const reason = told.includes(error) ? "" : `. ${cutText(error, 200)}`;
    return visibleLine(`- ${label}: ${items.join(", ")}${reason}`);
  });
}

/**
 * Which writes were made, and which may have been. With less than full detail, those that were made are only
 * counted. An error that is in `told` is not given again.
 */
export function writesOf({ writes }: Ledger, detail: Detail, told = ""): string[] {
  const byKind = Map.groupBy(writes, ({ effect, isLikelyRead }) => (isLikelyRead ? "likely read" : effect));
  const allWereMade = writes.every(({ effect }) => effect === "done");
  return HEADINGS.flatMap(([kind, noun, heading, advice = ""]) => {
    const those = byKind.get(kind);
    if (!those) return [];
    const words = `${counted(those.length, noun)} ${heading}`;
    if (detail === "full" || those[0]?.effect !== "done")
      return [`${words}${advice}:`, ...listOf(those, told)];
    if (detail === "count" && allWereMade) return [`${words}.`];
    const byTool = [...Map.groupBy(those, ({ tool }) => tool)].map(([tool, all]) => `${tool} ×${all.length}`);
    return [`${words}: ${byTool.join(", ")}.`];
  });
}

export function logOf({ log, warnings }: Ledger): string[] {
  const { logChars } = SCRIPT_LIMITS;
  const cut = log.length > logChars ? `\n(The log is cut at ${digits(logChars)} characters.)` : "";
  const others = warnings.size - MOST_WARNINGS;
  return [
    ...(log ? [`Log:${cutText(log, logChars)}${cut}`] : []),
    ...[...warnings].slice(0, MOST_WARNINGS),
    ...(others > 0 ? [`${counted(others, "more call")} gave only a part.`] : []),
  ];
}

/** What a script that ended well logged and wrote. Whatever failed, it must have caught. */
export function notesOf(ledger: Ledger, detail: Detail = "tools"): string[] {
  const [first] = ledger.failures;
  const caught = first
    ? [`The script went on after a failure, so its result may be incomplete. ${first}`]
    : [];
  return [...logOf(ledger), ...caught, ...writesOf(ledger, detail)];
}

export const resultOf = (
  { server, tool, state, parent }: Call,
  ledger: Ledger,
  value: unknown,
): ToolResult => ({
  type: "json",
  value,
  ok: true,
  server: server.info.name,
  tool,
  status: 200,
  headers: {},
  isRedacted: ledger.isRedacted,
  effect: state.effect,
  // Whoever wrote the script knows which tools it calls.
  notes: parent ? [] : notesOf(ledger, tool.kind === "script" && tool.script ? "tools" : "count"),
});
