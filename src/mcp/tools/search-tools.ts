import type { ListedTool } from "../../catalog/tool.ts";
import { listTool } from "../../discovery/listing/tool.ts";
import { searchTools } from "../../discovery/search/search.ts";
import { shorten } from "../../formats/json/shorten.ts";
import { allowsTool } from "../../policy/rules.ts";
import { checkArguments } from "../../runtime/arguments/check.ts";
import { type Input, newCallState } from "../../runtime/core/call.ts";
import type { RequestContext } from "../../runtime/core/context.ts";
import { toToolError } from "../../runtime/core/to-tool-error.ts";
import { ConfirmationQuestion, ToolError, unknownTool } from "../../runtime/core/tool-error.ts";
import { invoke } from "../../runtime/invoke.ts";
import { record } from "../../runtime/stages/record.ts";
import { resolve } from "../../runtime/stages/resolve.ts";
import { render, renderError } from "../render/render.ts";
import { type Rendered, textBlock, withNotes } from "../render/result.ts";
import type { ToolAnswer, ToolCallParams } from "./params.ts";

interface SearchInput {
  query: string;
  name: string;
  arguments?: Input;
  fields?: string[];
  confirmation?: string;
}

const READ_ONLY = { advice: "Use call_write_tool for it." };

/** Answers `search_tools` and `describe_tool` from the catalog, and the two call tools through `invoke`. */
export async function useSearchTool(
  context: RequestContext,
  { name, annotations, inputSchema }: ListedTool,
  { input, signal, user, onProgress }: ToolCallParams,
): Promise<ToolAnswer> {
  const state = {
    ...newCallState(),
    tool: name,
    effect: annotations.readOnlyHint ? undefined : ("not sent" as const),
  };
  try {
    const given = ownArguments(inputSchema, input);
    if (name === "search_tools") return record(context, state, await search(context, given.query));
    if (name === "describe_tool") return record(context, state, await describe(context, given.name));

    const readOnly = annotations.readOnlyHint ? READ_ONLY : undefined;
    const { confirmation } = given;
    const toolInput = { ...given.arguments, ...(confirmation && { confirmation }) };
    const outcome = await invoke(context, given.name, toolInput, {
      signal,
      user,
      onProgress,
      readOnly,
      flatArguments: true,
    });
    if (outcome instanceof ConfirmationQuestion) return outcome;
    if (!outcome.ok && outcome.kind === "unknown_tool")
      return renderError(withAdvice(toToolError(outcome, state)));
    return render(outcome, { fields: given.fields?.length ? given.fields : undefined });
  } catch (thrown) {
    return renderError(withAdvice(record(context, state, toToolError(thrown, state))));
  }
}

function withAdvice(error: ToolError): ToolError {
  if (error.kind === "unknown_tool") error.message += " Find its name with search_tools.";
  return error;
}

/** The real tool's arguments are left for its own schema to judge, unless they came as JSON text. */
function ownArguments(schema: ListedTool["inputSchema"], input: Input): SearchInput {
  const present = Object.fromEntries(Object.entries(input).filter(([, value]) => value !== null));
  const inner =
    typeof present.arguments === "object" && !Array.isArray(present.arguments)
      ? present.arguments
      : undefined;
  const checked = checkArguments(inner ? { ...present, arguments: {} } : present, schema, () => undefined);
  return { ...checked, ...(inner && { arguments: inner }) } as unknown as SearchInput;
}

async function search({ endpoint, caller }: RequestContext, query: string): Promise<Rendered> {
  const mayCall = (name: string, readOnly: boolean) => allowsTool(caller.rules, name, readOnly);
  const hits = await Promise.all(
    endpoint.servers.map((server) => searchTools(query, (table, key) => server.read(table, key), mayCall)),
  );
  return { content: [textBlock(JSON.stringify({ tools: hits.flat() }))] };
}

async function describe(context: RequestContext, name: string): Promise<Rendered> {
  const { server, tool } = await resolve(context, name);
  if (!allowsTool(context.caller.rules, tool.name, tool.annotations.readOnlyHint)) throw unknownTool(name);
  const { operation, output } = tool;
  const maxChars = output.maxOutputChars - JSON.stringify({ operation }).length;
  const listed = listTool(tool, await server.definitions(), { maxChars });
  const { text, cuts } = shorten({ ...listed, ...(operation && { operation }) }, output.maxOutputChars);
  return {
    content: withNotes(textBlock(text), cuts.length > 0 ? [`Shortened to fit: ${cuts.join("; ")}.`] : []),
  };
}
