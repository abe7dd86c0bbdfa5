import { valueAt } from "../../formats/json/value-at.ts";
import type { PageOptions } from "../core/call.ts";
import { ToolError } from "../core/tool-error.ts";
import type { ToolResult } from "../core/tool-result.ts";

/** Calls one tool with the same arguments each time, passing `options` on to `invoke`. */
type InvokePage = (options: PageOptions) => Promise<ToolResult | ToolError>;

const MAX_PAGES = 1000;

/** The records of every page, once and in order. It throws a `ToolError` rather than give a part. */
export async function allRecords(invokePage: InvokePage): Promise<unknown[]> {
  let result = await invokePage({ wantsAll: true });
  // Pages of the API's own size may fit where larger ones do not.
  let mayStartAgain = true;
  const pages: unknown[][] = [];
  for (;;) {
    if (!result.ok) {
      if (result.kind !== "too_large" || !mayStartAgain) throw result;
      [mayStartAgain, pages.length] = [false, 0];
      result = await invokePage({});
      continue;
    }
    pages.push(recordsOf(result));
    const page = result.paging?.next;
    if (!page) return pages.flat();
    if (pages.length === MAX_PAGES)
      throw new ToolError("too_large", `The list has over ${MAX_PAGES} pages. Narrow it with a filter.`);
    result = await invokePage({ page });
  }
}

function recordsOf({ type, value, paging, tool, partial, headers }: ToolResult): unknown[] {
  // Where `Content-Range` gives a total, paging has already used it to tell whether more follow.
  const isCut =
    partial === "stream" || (partial && !paging?.next && !/\/\d+$/.test(headers["content-range"] ?? ""));
  if (paging?.isUncertain || isCut) {
    throw new ToolError(
      "bad_response",
      `${tool.name} may have more pages, and no way to them is known. Call it for one page at a time, with its own arguments.`,
    );
  }
  if ((paging?.growth ?? 0) < 0) {
    throw new ToolError(
      "bad_response",
      `The list of ${tool.name} lost records while it was read, so others may have been skipped. Read it again.`,
    );
  }
  if (type === "empty" || paging?.isEmpty) return [];
  const records = paging?.recordsPath && valueAt(value, paging.recordsPath);
  if (Array.isArray(records)) return records;
  throw new ToolError(
    "invalid",
    `${tool.name} did not give one list of records. Call it for its whole value.`,
  );
}
