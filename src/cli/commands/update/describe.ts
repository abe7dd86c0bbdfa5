import { capped, oneLine, paint, table } from "../../terminal/output.ts";
import type { Changes, ToolChange } from "./changes.ts";

const detailsOf = ({ turned, lostFields = [], arguments: changed = [] }: ToolChange): string[] => [
  ...(turned === "write" ? [paint("yellow", "It was a read, and is now a write.")] : []),
  ...(turned === "read"
    ? [paint("yellow", "It was a write, and is now a read, which a read-only key may call.")]
    : []),
  ...lostFields.map((name) =>
    paint("yellow", oneLine(`select reads "${name}", which is gone from the response.`)),
  ),
  ...capped(changed.map(({ name, change }) => oneLine(`${name}: ${change}`))),
];

export function describe({ added, removed, changed }: Changes): string {
  const marked = Object.entries({ "appears ": added, vanishes: removed, "changes ": changed }).flatMap(
    ([mark, tools]) => tools.map((tool) => ({ mark, tool })),
  );
  if (marked.length === 0) return "  The document differs, and no exposed tool does.";
  const rows = table(
    marked.map(({ mark, tool }) => [
      `${mark} ${tool.name}`,
      tool.operation ?? "",
      tool.writes ? "writes" : "reads",
      tool.parts?.join(", ") ?? "",
    ]),
    "  ",
  ).split("\n");
  return marked
    .flatMap(({ tool }, index) => [rows[index], ...detailsOf(tool).map((line) => `      ${line}`)])
    .join("\n");
}
