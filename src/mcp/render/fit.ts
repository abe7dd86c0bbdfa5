import { withoutEnvelope } from "../../formats/json/members.ts";
import { sizeUpTo } from "../../formats/json/shorten.ts";
import { CUT_MARK, type Position, sliceJson, sliceText } from "../../formats/json/slice.ts";
import { JSON_STRING } from "../../formats/json/tokens.ts";
import { ToolError } from "../../runtime/core/tool-error.ts";
import type { ToolResult } from "../../runtime/core/tool-result.ts";
import { chooseFields } from "./fields.ts";
import { partNotes } from "./notes.ts";
import { thin } from "./thin.ts";

/** Indentation seldom makes JSON longer than this many times its compact form. */
const MOST_LAYOUT = 4;
const MAY_HAVE_LAYOUT = /[\t\n\r]|(?:^|[,:[{]) | (?:[,:\]}]|$)/;
const STRING_OR_SPACE = new RegExp(String.raw`(${JSON_STRING})|\s+`, "g");

export interface FitOptions {
  position: Position;
  fields?: string[];
  /** `fields` could bring back what thinning takes. */
  mayThin: boolean;
  offersMore: boolean;
}

export interface Fitted {
  text: string;
  notes: string[];
  /** Where the rest of this response starts. */
  next?: Position;
  /** Set for a part: what it was taken from, less whatever differs in every response. */
  whole?: unknown;
}

/** A value, or one part of it, as text of at most the tool's `maxOutputChars`. */
export function fit(result: Exclude<ToolResult, { type: "bytes" }>, options: FitOptions): Fitted {
  const { maxOutputChars } = result.tool.output;
  switch (result.type) {
    case "empty":
      return { text: `The API answered ${result.status}, with no content.`, notes: [] };
    case "message":
      return { text: result.value, notes: [] };
    case "text": {
      const { value: text, next, spans } = sliceText(result.value, options.position, maxOutputChars);
      const notes = options.fields ? ['"fields" was ignored: the result is not JSON.'] : [];
      if (spans.length === 0) return { text, notes };
      return { text, notes: [...notes, ...partNotes(spans, !next)], next, whole: result.value };
    }
    case "json":
      try {
        return fitJson(result, options);
      } catch (error) {
        throw error instanceof RangeError
          ? new ToolError("bad_response", "The API's response is nested too deeply to show.")
          : error;
      }
  }
}

/** Works on the text, so `10.50` keeps its last digit. */
const compact = (json: string): string =>
  MAY_HAVE_LAYOUT.test(json) ? json.replace(STRING_OR_SPACE, "$1") : json;

function fitJson(
  result: ToolResult & { type: "json" },
  { position, fields, mayThin, offersMore }: FitOptions,
): Fitted {
  const { source, paging } = result;
  const { maxOutputChars: maxChars, raw } = result.tool.output;
  const isStart = position.length === 0;
  if (isStart && source !== undefined && !fields && source.length <= MOST_LAYOUT * maxChars) {
    const text = raw ? source : compact(source);
    if (text.length <= maxChars) return { text, notes: [] };
  }
  const chosen = fields && chooseFields(result.value, fields, paging?.recordsPath);
  const value = chosen?.value ?? result.value;
  const notes = chosen?.notes ?? [];
  const fits = sizeUpTo(value, maxChars) <= maxChars;
  if (isStart && fits) return { text: JSON.stringify(value), notes };

  const thinned = mayThin && !fits && !chosen?.value ? thin(value, maxChars, paging?.recordsPath) : undefined;
  if (thinned) notes.push(thinned.note);
  const part = sliceJson(thinned?.value ?? value, position, maxChars, offersMore ? "" : CUT_MARK);
  const text = JSON.stringify(part.value);
  if (isStart && !part.next) return { text, notes };
  notes.push(...partNotes(part.spans, !part.next));
  return { text, notes, next: part.next, whole: withoutEnvelope(value, maxChars) };
}
