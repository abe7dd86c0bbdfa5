import type { Tool } from "../../catalog/tool.ts";
import type { Effect } from "./tool-error.ts";

/** What a tool gave: whole, with the operator's `select` and `redact` applied, and with no credential in it. */
export type ToolValue =
  /** `source` is the API's own text, while it still says what `value` does. */
  | { type: "json"; value: unknown; source?: string }
  | { type: "text"; value: string }
  /** The spec's `onStatus` text. */
  | { type: "message"; value: string }
  | { type: "bytes"; value: Uint8Array; mediaType: string }
  | { type: "empty"; value: null };

/** Where a read stands in a list. With neither `next` nor `isUncertain`, nothing follows. */
export interface Paging {
  /** Where the records are in `value`. Empty for a value that is itself the list. */
  recordsPath?: string[];
  /** The page has no records, and no list for `recordsPath` to lead to. */
  isEmpty?: true;
  /** Gives the next page, as the option `page`. It holds letters, digits, `-` and `_`. */
  next?: string;
  /** There may be more pages, and no way to them is known. */
  isUncertain?: true;
  /** By how much the total has changed since the page before, which may have skipped or repeated records. */
  growth?: number;
}

export type ToolResult = ToolValue & {
  ok: true;
  server: string;
  tool: Tool;
  /** The API's HTTP status. */
  status: number;
  /** Those of the response's headers that may be shown, by lower-case name. */
  headers: Record<string, string>;
  /** `value` is only a part: the range that a 206 gave, or the start of a stream that had not ended. */
  partial?: "range" | "stream";
  /** A credential was removed. */
  isRedacted: boolean;
  effect?: Effect;
  /** What a script logged and did, for whoever reads its value. */
  notes?: string[];
  paging?: Paging;
};
