import type { LoggedCall } from "../../../clients/activity.ts";
import { visible, visibleLine } from "../../../formats/text/visible.ts";
import { table } from "../../terminal/output.ts";

const COLUMNS = [
  "time",
  "caller",
  "server",
  "tool",
  "outcome",
  "status",
  "method",
  "path",
  "ms",
  "size",
  "effect",
  "approvedBy",
  "script",
  "reason",
  "id",
] as const;

/** A spreadsheet runs a cell that starts with one of these, or with its full-width form, even inside quotes. */
const FORMULA = /^\s*[=+\-@＝＋－＠]/;

function csvCell(value: string | number | null): string {
  if (typeof value !== "string") return String(value ?? "");
  const text = visibleLine(value);
  return `"${FORMULA.test(text) ? "'" : ""}${text.replaceAll('"', '""')}"`;
}

export const CSV_HEADER = COLUMNS.join();
export const csvLine = (call: LoggedCall): string => COLUMNS.map((name) => csvCell(call[name])).join();

/** The escapes are JSON's own, so the value is unchanged and none of it can control a terminal. */
export const jsonLine = (call: LoggedCall): string => visible(JSON.stringify(call));

const notesOn = ({ reason, effect, approvedBy, script, outcome }: LoggedCall): string =>
  [
    reason,
    outcome !== "ok" && effect && !reason?.includes(effect) && `Write: ${effect}.`,
    approvedBy && `Approved by ${approvedBy}.`,
    script && `Script ${script}.`,
  ]
    .filter(Boolean)
    .join(" ");

const HEADINGS = ["TIME (UTC)", "CALLER", "TOOL", "OUTCOME", "MS", "REQUEST"];

const cellsOf = (call: LoggedCall): string[] => [
  call.time.slice(0, 19).replace("T", " "),
  call.caller,
  `${call.server}/${call.tool ?? "?"}`,
  `${call.outcome} ${call.status ?? ""}`,
  String(call.ms ?? ""),
  `${call.method ?? ""} ${call.path ?? ""}`,
];

/** A call's notes go on a line of their own, where a narrow terminal does not cut them off. */
export function callTable(calls: LoggedCall[], hasHeadings: boolean): string {
  const [headings = "", ...rows] = table([HEADINGS, ...calls.map(cellsOf)]).split("\n");
  const lines = calls.flatMap((call, index) => {
    const notes = notesOn(call);
    return [rows[index], ...(notes ? [`  ${visibleLine(notes)}`] : [])];
  });
  return (hasHeadings ? [headings, ...lines] : lines).join("\n");
}
