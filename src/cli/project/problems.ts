import type { Problem } from "../../compiler/source/problems.ts";
import { readProjectFile } from "../../compiler/source/read.ts";
import { capped, paint, plain } from "../terminal/output.ts";

const FRAME_WIDTH = 120;

/** Warnings, then errors with the lines around them, so that what matters most ends up in view. */
export function printProblems(
  projectDir: string,
  problems: Problem[],
  stream: NodeJS.WriteStream = process.stderr,
): void {
  const files = new Map<string, string[]>();
  const linesOf = (file: string): string[] => {
    const read = files.has(file) ? undefined : readProjectFile(projectDir, file);
    if (read) files.set(file, "text" in read ? read.text.split(/\r\n?|\n/) : []);
    return files.get(file) ?? [];
  };
  const heading = ({ file, line, severity, message }: Problem) =>
    `${plain(file)}:${line}: ${paint(severity === "error" ? "red" : "yellow", `${severity}:`, stream)} ${plain(message)}`;

  const warnings = problems.filter(({ severity }) => severity === "warning").map(heading);
  const errors = problems
    .filter(({ severity }) => severity === "error")
    .map((error) => [heading(error), ...frame(linesOf(error.file), error.line, stream), ""].join("\n"));
  for (const text of [...capped(warnings, stream), ...capped(errors, stream)]) stream.write(`${text}\n`);
}

function frame(lines: string[], line: number, stream: NodeJS.WriteStream): string[] {
  return [line - 1, line, line + 1].flatMap((number) => {
    const text = lines[number - 1];
    if (text === undefined || (number !== line && text === "")) return [];
    const gutter = `${number === line ? ">" : " "} ${String(number).padStart(String(line + 1).length)} |`;
    const shown = `  ${gutter} ${plain(text.slice(0, FRAME_WIDTH))}`;
    return number === line ? shown : paint("dim", shown, stream);
  });
}
