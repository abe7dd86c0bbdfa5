import type { Call } from "../core/call.ts";
import type { ToolResult } from "../core/tool-result.ts";
import { type PreparedExchange, prepareExchange } from "./prepare.ts";
import { runExchange } from "./run.ts";

/** Where pages may count from 0 or 1, page 1 is tried. If it was the first again, page 2 is the one to give. */
export async function runPage(call: Call, exchange: PreparedExchange): Promise<ToolResult> {
  const result = await runExchange(call, exchange);
  const page = exchange.pager?.wasProbe && result.paging?.next;
  if (!page || call.tool.kind !== "http") return result;
  const onward = { ...call, page };
  return runExchange(onward, await prepareExchange(onward, call.tool));
}
