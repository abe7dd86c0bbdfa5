import { styleText } from "node:util";
import { splitIsolated } from "../../formats/text/visible.ts";
import { cutText } from "../../formats/text/cut.ts";

type Style = Parameters<typeof styleText>[0];

/** Colours the text if the stream supports colour. */
export const paint = (style: Style, text: string, stream: NodeJS.WriteStream = process.stdout): string =>
  styleText(style, text, { stream });

export const isInteractive = (): boolean => Boolean(process.stdin.isTTY && process.stdout.isTTY);

/** Untrusted text must not control the terminal: control characters and direction overrides become U+FFFD. */
export const plain = (text: string): string =>
  splitIsolated(text)
    .join("")
    .replaceAll("\r\n", "\n")
    .replace(/[^\P{Cc}\n\t]|[\u202a-\u202e\u2066-\u2069]/gu, "\ufffd");

export function oneLine(text: string, width = Infinity): string {
  const line = plain(text.replace(/\s+/g, " ").trim());
  return cutText(line, width);
}

export const printJson = (value: unknown): void => console.log(JSON.stringify(value, null, 2));

/** Aligned columns. On a terminal, each row is cut to its width. */
export function table(rows: string[][], indent = ""): string {
  const cells = rows.map((row) => row.map((cell) => oneLine(cell)));
  const widths: number[] = [];
  for (const row of cells)
    row.forEach((cell, column) => (widths[column] = Math.max(widths[column] ?? 0, cell.length)));
  return cells
    .map((row) => indent + row.map((cell, column) => cell.padEnd(widths[column] ?? 0)).join("  "))
    .map((line) => line.trimEnd().slice(0, process.stdout.columns || Infinity))
    .join("\n");
}

const MAX_TERMINAL_LINES = 10;

/** A pipe gets every line; a terminal gets the first few. */
export function capped(lines: string[], stream: NodeJS.WriteStream = process.stdout): string[] {
  if (!stream.isTTY || lines.length <= MAX_TERMINAL_LINES + 1) return lines;
  const rest = `… and ${lines.length - MAX_TERMINAL_LINES} more. A pipe or --json gets them all.`;
  return [...lines.slice(0, MAX_TERMINAL_LINES), paint("dim", rest, stream)];
}

/** Shows a status line while `work` runs. There is no spinner, because a build blocks the event loop. */
export async function withProgress<T>(
  label: string,
  work: (say: (label: string) => void) => Promise<T>,
): Promise<T> {
  const { stderr } = process;
  const say = (text: string) => {
    if (stderr.isTTY)
      stderr.write(`\r\x1b[K${paint("dim", oneLine(text, (stderr.columns || 80) - 1), stderr)}`);
  };
  say(label);
  try {
    return await work(say);
  } finally {
    say("");
  }
}

export function printWarnings(messages: string[]): void {
  const lines = messages.map(
    (message) => `${paint("yellow", "warning:", process.stderr)} ${oneLine(message)}`,
  );
  for (const line of capped(lines, process.stderr)) console.error(line);
}
