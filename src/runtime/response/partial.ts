import type { ToolError } from "../core/tool-error.ts";
import type { ToolResult } from "../core/tool-result.ts";
import type { Redactor } from "../redaction/redactor.ts";
import type { UpstreamResponse } from "../upstream/send.ts";
import { readJson } from "./json-body.ts";
import { isJsonResponse, textOfBody } from "./media.ts";

/** Why the response is only a part, if it is. */
export function partialOf({ status, headers, interruption }: UpstreamResponse): ToolResult["partial"] {
  if (interruption) return "stream";
  if (status !== 206) return undefined;
  const [, last, total] = /^(?:\w+[ =])?0-(\d+)\/(\d+)$/.exec(headers.get("content-range") ?? "") ?? [];
  return Number(last) + 1 === Number(total) ? undefined : "range";
}

/** What had arrived of a stream. Half of a file or of one JSON value is of no use, so that stays an error. */
export function arrivedText(response: UpstreamResponse, interruption: ToolError, redactor: Redactor): string {
  let text = textOfBody(response, false) ?? "";
  if (isJsonResponse(response)) {
    if (!readJson(text.split("\n", 1)[0] ?? "", redactor)) throw interruption;
  }
  // The last word may be the start of a credential, which could not be recognised.
  if (!redactor.isIdle)
    text = text.slice(0, Math.max(...[..."\n }"].map((end) => text.lastIndexOf(end))) + 1);
  if (text.trim() === "") throw interruption;
  return redactor.redact(text);
}
