import { listAll } from "../../compiler/tables/listing.ts";
import { compileOne } from "../project/compile.ts";
import { toolTable } from "../project/tool-table.ts";
import { printJson } from "../terminal/output.ts";

export async function tools(name: string, options: { project: string; json?: boolean }): Promise<void> {
  const { server } = await compileOne(options.project, name);
  if (options.json) printJson({ tools: listAll(server) });
  else console.log(toolTable(server));
}
