import type { Tool } from "../../catalog/tool.ts";
import type { ListedServer } from "../../compiler/tables/listing-mode.ts";
import { table } from "../terminal/output.ts";

const effectOf = ({ annotations, confirm }: Tool): string =>
  `${annotations.readOnlyHint ? "reads" : "writes"}${confirm ? ", guarded" : ""}`;

export const toolTable = (server: ListedServer, indent = ""): string =>
  table(
    server.tools.map(({ tool, summary }) => [
      tool.name,
      effectOf(tool),
      (summary ?? tool.description).slice(0, 120),
    ]),
    indent,
  );
