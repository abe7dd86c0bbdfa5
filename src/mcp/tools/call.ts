import { ProtocolError, ProtocolErrorCode } from "@modelcontextprotocol/server";
import { SEARCH_TOOLS } from "../../discovery/listing/search-tools.ts";
import type { RequestContext } from "../../runtime/core/context.ts";
import { ConfirmationQuestion, ToolError } from "../../runtime/core/tool-error.ts";
import { callForModel } from "./call-for-model.ts";
import type { ToolAnswer, ToolCallParams } from "./params.ts";
import { useSearchTool } from "./search-tools.ts";

/** Answers `tools/call`. */
export async function callTool(context: RequestContext, params: ToolCallParams): Promise<ToolAnswer> {
  const { name, input, ...options } = params;
  const isSearching = context.endpoint.info.listing === "search" && !context.caller.rules.approver;
  const searchTool = isSearching && SEARCH_TOOLS.find((tool) => tool.name === name);
  if (searchTool) return useSearchTool(context, searchTool, params);

  const answer = await callForModel(context, name, input, options);
  if (answer instanceof ConfirmationQuestion || !(answer instanceof ToolError)) return answer;
  throw new ProtocolError(ProtocolErrorCode.InvalidParams, answer.message);
}
