import { listTool } from "../../discovery/listing/tool.ts";

import { allowsTool } from "../../policy/rules.ts";
import type { ListedTool, Tool } from "../../catalog/tool.ts";
import { checkArguments } from "../../runtime/arguments/check.ts";
import {
  type Ask,
  type Call,
  type Input,
  type Result,
  textBlock,
  type CallState,
  type RequestContext,
} from "../../runtime/core/call.ts";
import { ToolError } from "../../runtime/core/tool-error.ts";
import { readTool } from "../../runtime/core/read-tool.ts";
import { shorten } from "../../formats/json/shorten.ts";
import { searchTools } from "../../discovery/search/search.ts";

interface SearchInput {
  query: string;
  name: string;
  arguments?: Input;
  fields?: string[];
}

/** Answers `search_tools` and `describe_tool`, and turns the two call tools into a call of the real one. */
export async function useSearchTool(
  searchTool: ListedTool,
  context: RequestContext,
  ask: Ask,
  state: CallState,
): Promise<Call | Result> {
  const { store, caller } = context;
  state.tool = searchTool.name;
  if (!searchTool.annotations.readOnlyHint) state.effect = "not sent";
  const given = ownArguments(searchTool, ask.input);
  const mayCall = (name: string, readOnly: boolean) => allowsTool(caller.rules, name, readOnly);

  if (searchTool.name === "search_tools") {
    const tools = await searchTools(given.query, (table, key) => store.read(table, key), mayCall);
    return { content: [textBlock(JSON.stringify({ tools }))] };
  }

  const tool = await readTool(store, given.name);
  if (!tool || !mayCall(tool.name, tool.annotations.readOnlyHint)) {
    throw new ToolError(
      "invalid",
      `Unknown tool: ${JSON.stringify(given.name.slice(0, 128))}. Find its name with search_tools.`,
    );
  }
  if (searchTool.name === "describe_tool") return describe(tool, context);

  const wrapper = {
    readsOnly: searchTool.annotations.readOnlyHint,
    fields: given.fields?.length ? given.fields : undefined,
  };
  return { ...context, ...ask, tool, state, wrapper, input: given.arguments ?? {} };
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

async function describe(tool: Tool, { store }: RequestContext): Promise<Result> {
  const { operation, output } = tool;
  const maxChars = output.maxOutputChars - JSON.stringify({ operation }).length;
  const listed = listTool(tool, await store.definitions(), { maxChars });
  const { text, cuts } = shorten({ ...listed, ...(operation && { operation }) }, output.maxOutputChars);
  return {
    content: [text, ...(cuts.length > 0 ? [`Shortened to fit: ${cuts.join("; ")}.`] : [])].map(textBlock),
  };
}
