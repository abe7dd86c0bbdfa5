import type { Tool } from "../../catalog/tool.ts";
import { listAll } from "../../compiler/listing.ts";
import type { OfferedServer } from "../../compiler/offer.ts";
import { compileOne } from "../project.ts";
import { printJson, table } from "../terminal.ts";

export async function tools(name: string, options: { project: string; json?: boolean }): Promise<void> {
  const { server } = await compileOne(options.project, name);
  if (options.json) printJson({ tools: listAll(server) });
  else console.log(toolTable(server));
}

const effectOf = ({ annotations, confirm }: Tool): string =>
  `${annotations.readOnlyHint ? "reads" : "writes"}${confirm ? ", guarded" : ""}`;

export const toolTable = (server: OfferedServer, indent = ""): string =>
  table(
    server.tools.map(({ tool, summary }) => [
      tool.name,
      effectOf(tool),
      (summary ?? tool.description).slice(0, 120),
    ]),
    indent,
  );
