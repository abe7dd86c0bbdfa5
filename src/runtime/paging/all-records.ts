import { valueAt } from "../../formats/json/value-at.ts";
import type { PageOptions } from "../core/call.ts";
import { ToolError } from "../core/tool-error.ts";
import type { ToolResult } from "../core/tool-result.ts";

/** Calls one tool with the same arguments each time, passing `options` on to `invoke`. */
export type InvokePage = (options: PageOptions) => Promise<ToolResult | ToolError>;

const MAX_PAGES = 1000;

/** The records of every page, once and in order. It throws a `ToolError` rather than give a part. */
export async function allRecords(invokePage: InvokePage): Promise<unknown[]> {
  const pages: unknown[][] = [];
  let page: string | undefined;
  do {
    if (pages.length === MAX_PAGES)
      throw new ToolError("too_large", `The list has over ${MAX_PAGES} pages. Narrow it with a filter.`);
    const result = await invokePage({ page, wantsAll: true });
    if (!result.ok) throw result;
    pages.push(recordsOf(result));
    page = result.paging?.next;
  } while (page);
  return pages.flat();
}

function recordsOf({ type, value, paging, tool }: ToolResult): unknown[] {
  if (paging?.isUncertain) {
    throw new ToolError(
      "bad_response",
      `${tool.name} may have more pages, and no way to them is known. Call it for one page at a time, with its own arguments.`,
    );
  }
  if (type === "empty") return [];
  const records = paging?.recordsPath && (valueAt(value, paging.recordsPath) ?? []);
  if (Array.isArray(records)) return records;
  throw new ToolError(
    "invalid",
    `${tool.name} did not give one list of records. Call it for its whole value.`,
  );
}
