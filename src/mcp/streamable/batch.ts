import { isJSONRPCRequest, isSpecType } from "@modelcontextprotocol/server";
import { invalidRequest } from "../messages/invalid-request.ts";

const MAX_MESSAGES = 100;

/**
 * The SDK answers a batch once it holds one answer for each request. These would never get there, or would
 * fill the memory first.
 */
export function checkBatch(messages: unknown[]): void {
  if (messages.length === 0) throw invalidRequest("the batch is empty.");
  if (messages.length > MAX_MESSAGES) throw invalidRequest(`a batch holds at most ${MAX_MESSAGES} messages.`);
  const requests = messages.filter(isJSONRPCRequest);
  if (requests.filter(({ method }) => method === "tools/list").length > 1)
    throw invalidRequest("the batch asks for the tools more than once.");
  const ids = requests.map(({ id }) => id);
  const distinct = new Set<unknown>(ids);
  if (distinct.size < ids.length) throw invalidRequest("two requests in the batch have the same id.");
  if (messages.some((each) => isSpecType.CancelledNotification(each) && distinct.has(each.params.requestId)))
    throw invalidRequest("the batch cancels one of its own requests.");
}
