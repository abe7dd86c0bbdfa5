import { isJSONRPCRequest, isSpecType } from "@modelcontextprotocol/server";
import { invalidRequest } from "./invalid-request.ts";

/** The SDK answers a batch once it has one answer for each request. These would never get there. */
export function checkBatch(messages: unknown[]): void {
  if (messages.length === 0) throw invalidRequest("the batch is empty.");
  const ids = messages.filter(isJSONRPCRequest).map(({ id }) => id);
  const distinct = new Set<unknown>(ids);
  if (distinct.size < ids.length) throw invalidRequest("two requests in the batch have the same id.");
  if (messages.some((each) => isSpecType.CancelledNotification(each) && distinct.has(each.params.requestId)))
    throw invalidRequest("the batch cancels one of its own requests.");
}
