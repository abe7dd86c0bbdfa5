import { shorten } from "../../formats/json/shorten.ts";
import { JSON_STRING } from "../../formats/json/tokens.ts";
import { cutText } from "../../formats/text/cut.ts";
import { ToolError } from "../../runtime/core/tool-error.ts";
import type { ToolResult } from "../../runtime/core/tool-result.ts";
import { pickFields } from "./fields.ts";

/** Indentation seldom makes JSON longer than this many times its compact form. */
const MOST_LAYOUT = 4;
const MAY_HAVE_LAYOUT = /[\t\n\r]|(?:^|[,:[{]) | (?:[,:\]}]|$)/;
const STRING_OR_SPACE = new RegExp(String.raw`(${JSON_STRING})|\s+`, "g");

export interface Fitted {
  text: string;
  /** What had to be left out. */
  cuts: string[];
}

/** A value as text of at most the tool's `maxOutputChars`. */
export function fit(result: Exclude<ToolResult, { type: "bytes" }>, fields?: string[]): Fitted {
  const { maxOutputChars, raw } = result.tool.output;
  switch (result.type) {
    case "empty":
      return { text: `The API answered ${result.status}, with no content.`, cuts: [] };
    case "message":
      return { text: result.value, cuts: [] };
    case "text": {
      const text = cutText(result.value, maxOutputChars);
      const cut = `the text keeps ${text.length - 1} of ${result.value.length} characters`;
      return { text, cuts: text === result.value ? [] : [cut] };
    }
    case "json": {
      const { value, source } = result;
      if (source !== undefined && !fields && source.length <= MOST_LAYOUT * maxOutputChars) {
        const text = raw ? source : compact(source);
        if (text.length <= maxOutputChars) return { text, cuts: [] };
      }
      return fitJson(value, maxOutputChars, fields);
    }
  }
}

/** Works on the text, so `10.50` keeps its last digit. */
const compact = (json: string): string =>
  MAY_HAVE_LAYOUT.test(json) ? json.replace(STRING_OR_SPACE, "$1") : json;

function fitJson(value: unknown, maxChars: number, fields?: string[]): Fitted {
  try {
    return shorten(fields ? pickFields(value, fields) : value, maxChars);
  } catch (error) {
    throw error instanceof RangeError
      ? new ToolError("bad_response", "The API's response is nested too deeply to show.")
      : error;
  }
}
