import type { Tool } from "../../catalog/tool.ts";
import { SCRIPT_TOOLS } from "../../discovery/listing/script-tools.ts";
import { type ListedServer, toolList } from "../../compiler/tables/listing-mode.ts";
import { didYouMean } from "../../formats/text/nearest.ts";
import { CliError } from "../terminal/error.ts";

/** The tool that will run. In search mode, its name is an argument of the call tool. */
export function targetOf(
  server: ListedServer,
  { tool: name, input }: { tool: string; input: Record<string, unknown> },
): Tool | undefined {
  const tools = server.tools.map(({ tool }) => tool);
  const names = [...tools, ...toolList(server)].map((tool) => tool.name);
  if (!names.includes(name)) {
    const advice = didYouMean(name, names) || ` "postern tools ${server.info.name}" lists them.`;
    throw new CliError(`${server.info.name} has no tool "${name}".${advice}`);
  }
  return (
    [...tools, ...SCRIPT_TOOLS].find((tool) => tool.name === name) ??
    tools.find((tool) => name.startsWith("call_") && tool.name === input.name)
  );
}
