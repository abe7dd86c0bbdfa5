import { listTool } from "../../catalog/listed/tool.ts";

import { allowsTool } from "../../catalog/rules.ts";
import type { ListedTool, Tool } from "../../catalog/tool.ts";
import { checkArguments } from "../arguments/check.ts";
import {
  type Ask,
  type Call,
  type Input,
  type Result,
  textBlock,
  type Trace,
  type Visit,
} from "../call/call.ts";
import { Failure } from "../call/failure.ts";
import { readTool } from "../read-tool.ts";
import { shorten } from "../results/shorten.ts";
import { searchTools } from "./search.ts";

interface SearchInput {
  query: string;
  name: string;
  arguments?: Input;
  fields?: string[];
}

/** Answers `search_tools` and `describe_tool`, and turns the two call tools into a call of the real one. */
export async function useSearchTool(
  searchTool: ListedTool,
  visit: Visit,
  ask: Ask,
  trace: Trace,
): Promise<Call | Result> {
  const { store, caller } = visit;
  trace.tool = searchTool.name;
  if (!searchTool.annotations.readOnlyHint) trace.effect = "not sent";
  const given = ownArguments(searchTool, ask.input);
  const mayCall = (name: string, readOnly: boolean) => allowsTool(caller.rules, name, readOnly);

  if (searchTool.name === "search_tools") {
    const tools = await searchTools(given.query, (table, key) => store.read(table, key), mayCall);
    return { content: [textBlock(JSON.stringify({ tools }))] };
  }

  const tool = await readTool(store, given.name);
  if (!tool || !mayCall(tool.name, tool.annotations.readOnlyHint)) {
    throw new Failure(
      "invalid",
      `Unknown tool: ${JSON.stringify(given.name.slice(0, 128))}. Find its name with search_tools.`,
    );
  }
  if (searchTool.name === "describe_tool") return describe(tool, visit);

  const wrapper = {
    readsOnly: searchTool.annotations.readOnlyHint,
    fields: given.fields?.length ? given.fields : undefined,
  };
  return { ...visit, ...ask, tool, trace, wrapper, input: given.arguments ?? {} };
}

/** The real tool's arguments are left for its own schema to judge, unless they came as JSON text. */
function ownArguments({ inputSchema }: ListedTool, input: Input): SearchInput {
  const present = Object.fromEntries(Object.entries(input).filter(([, value]) => value !== null));
  const inner =
    typeof present.arguments === "object" && !Array.isArray(present.arguments)
      ? present.arguments
      : undefined;
  const checked = checkArguments(
    inner ? { ...present, arguments: {} } : present,
    inputSchema,
    () => undefined,
  );
  return { ...checked, ...(inner && { arguments: inner }) } as unknown as SearchInput;
}

async function describe(tool: Tool, { store }: Visit): Promise<Result> {
  const { operation, output } = tool;
  const maxChars = output.maxOutputChars - JSON.stringify({ operation }).length;
  const listed = listTool(tool, await store.definitions(), { maxChars });
  const { text, cuts } = shorten({ ...listed, ...(operation && { operation }) }, output.maxOutputChars);
  return {
    content: [text, ...(cuts.length > 0 ? [`Shortened to fit: ${cuts.join("; ")}.`] : [])].map(textBlock),
  };
}
