import type { ListedTool } from "../../catalog/tool.ts";
import { adviceOnNames } from "../../runtime/advice/wrong-call.ts";
import { checkArguments } from "../../runtime/arguments/check.ts";
import { type Input, newCallState } from "../../runtime/core/call.ts";
import type { RequestContext } from "../../runtime/core/context.ts";
import { toToolError } from "../../runtime/core/to-tool-error.ts";
import { ConfirmationQuestion, ToolError } from "../../runtime/core/tool-error.ts";
import { record } from "../../runtime/stages/record.ts";
import { renderError } from "../render/render.ts";
import { callForModel } from "./call-for-model.ts";
import { describe } from "./describe.ts";
import type { ToolAnswer, ToolCallParams } from "./params.ts";
import { search } from "./search.ts";

interface SearchInput {
  query: string | string[];
  name: string;
  part?: string;
  arguments?: Input;
  fields?: string[];
  more?: string;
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
    if (name === "describe_tool")
      return record(context, state, await describe(context, given.name, given.part));

    const readOnly = annotations.readOnlyHint ? READ_ONLY : undefined;
    const { confirmation } = given;
    const toolInput = { ...given.arguments, ...(confirmation && { confirmation }) };
    const options = { signal, user, onProgress, readOnly, flatArguments: true } as const;
    const answer = await callForModel(context, given.name, toolInput, options, given);
    if (answer instanceof ConfirmationQuestion || !(answer instanceof ToolError)) return answer;
    return renderError(await withAdvice(toToolError(answer, state), context, input));
  } catch (thrown) {
    return renderError(await withAdvice(record(context, state, toToolError(thrown, state)), context, input));
  }
}

async function withAdvice(error: ToolError, context: RequestContext, { name }: Input): Promise<ToolError> {
  if (error.kind === "unknown_tool") error.message += await adviceOnNames(context, [String(name)]);
  return error;
}

/** The real tool's arguments are left for its own schema to judge, unless they came as JSON text. */
function ownArguments(schema: ListedTool["inputSchema"], input: Input): SearchInput {
  const present = Object.fromEntries(Object.entries(input).filter(([, value]) => value !== null));
  const inner =
    typeof present.arguments === "object" && !Array.isArray(present.arguments)
      ? present.arguments
      : undefined;
  // A read may also be called through the write tool, which does not list `more`.
  const more = schema.properties?.fields ? { more: { type: "string" as const } } : {};
  const closed = {
    ...schema,
    properties: { ...schema.properties, ...more },
    additionalProperties: false,
  } as typeof schema;
  const checked = checkArguments(inner ? { ...present, arguments: {} } : present, closed, () => undefined);
  return { ...checked, ...(inner && { arguments: inner }) } as unknown as SearchInput;
}
