import { shorten } from "../../formats/json/shorten.ts";
import { cutText } from "../../formats/text/cut.ts";
import type { ToolResult } from "../core/tool-result.ts";

/** JSON of at most `maxChars`, which says what it leaves out. */
export function shortJson(value: unknown, maxChars: number): string {
  const { text, cuts } = shorten(value, maxChars);
  return cuts.length === 0 ? text : `${text} (shortened: ${cuts.join("; ")})`;
}

/** A result in a few words, to quote in a preview or to whoever repeats a spent token. */
export function excerptOf(result: ToolResult, maxChars: number): string {
  const { location } = result.headers;
  return bodyExcerpt(result, maxChars) + (location ? `\nLocation: ${cutText(location, maxChars)}` : "");
}

function bodyExcerpt(result: ToolResult, maxChars: number): string {
  switch (result.type) {
    case "json":
      return shortJson(result.value, maxChars);
    case "bytes":
      return `(${result.mediaType})`;
    case "empty":
      return `The API answered ${result.status}, with no content.`;
    default:
      return cutText(result.value, maxChars);
  }
}
