import type { MissingConfig } from "./missing.ts";

/** Adds to TOML as text, because Wrangler's own writer refuses a file with comments. */

const pairsOf = (table: object): string[] =>
  Object.entries(table).map(([key, value]) => `${key} = ${tomlValue(value)}`);

export function tomlValue(value: unknown): string {
  if (Array.isArray(value)) return `[${value.map(tomlValue).join(", ")}]`;
  return typeof value === "object" && value ? `{ ${pairsOf(value).join(", ")} }` : JSON.stringify(value);
}

/** Where the lines that belong to a table start and end. The root's path is empty. */
function spanOf(text: string, path: string[]): [number, number] | undefined {
  const headers = [...text.matchAll(/^[ \t]*\[\[?([\w \t."'-]+)\]\]?[ \t]*(?:#.*)?$/gm)];
  const index = headers.findIndex(([, name]) => name?.replace(/[ \t"']/g, "") === path.join("."));
  const header = headers[index];
  if (!header && path.length > 0) return undefined;
  return [header ? header.index + header[0].length : 0, headers[index + 1]?.index ?? text.length];
}

/** `text` has LF line ends. Not every layout is understood, so the result must be read back. */
export function addToToml(text: string, { path, item }: MissingConfig): string {
  const insert = (at: number, added: string) => text.slice(0, at) + added + text.slice(at);
  const [table, key] = [path.slice(0, -1), path.at(-1)];
  const span = spanOf(text, table);
  if (item === undefined)
    return span ? insert(span[0], `\n${key} = []`) : `${text}\n[${table.join(".")}]\n${key} = []\n`;

  const opening = span && new RegExp(`^[ \\t]*${key}[ \\t]*=[ \\t]*\\[`, "m").exec(text.slice(...span));
  // A migration must come last, and this would put it first.
  if (span && opening && key !== "migrations")
    return insert(span[0] + opening.index + opening[0].length, `\n  ${tomlValue(item)},`);
  return `${text}\n[[${path.join(".")}]]\n${pairsOf(item).join("\n")}\n`;
}
