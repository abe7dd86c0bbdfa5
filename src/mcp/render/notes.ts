import { LEADS_ON, MAX_ENVELOPE_KEYS } from "../../formats/json/members.ts";
import { excerpt, nameOf } from "../../formats/json/path.ts";
import type { Span } from "../../formats/json/slice.ts";
import { cutText } from "../../formats/text/cut.ts";
import { counted, digits } from "../../formats/text/format.ts";
import type { ToolResult } from "../../runtime/core/tool-result.ts";
import { linksOf } from "../../runtime/paging/link.ts";

const MAX_NAMES = 80;
const MAX_SPANS = 4;
const MAX_HEADER_CHARS = 4000;

export const CHANGED =
  'The response has changed since the last part, so something may be missed or repeated. To be sure, start again without "more".';

export function listed(names: string[]): string {
  const unnamed = names.length - MAX_NAMES;
  return names.slice(0, MAX_NAMES).map(excerpt).join(", ") + (unnamed > 0 ? ` and ${unnamed} others` : "");
}

function describeSpan({ path, unit, start, end, total, pending = [] }: Span): string[] {
  const name = path.length > 0 ? cutText(nameOf(path), 200) : "the result";
  if (unit === "field" && total <= MAX_ENVELOPE_KEYS)
    return pending.length > 0 ? [`${name} lacks ${listed(pending)}`] : [];
  const range = end > start ? `${digits(start + 1)}-${digits(end)}` : "none";
  return [`${name} has ${range} of ${counted(total, unit)}`];
}

/** What a part holds, and that it is not the whole. */
export function partNotes(spans: Span[], isLast: boolean): string[] {
  const held = spans.slice(-MAX_SPANS).flatMap(describeSpan).join("; ");
  const warning = spans.some(({ unit }) => unit === "character")
    ? "THIS TEXT IS CUT. Never write it back: what is not shown would be lost."
    : "Never write a part back as the whole.";
  const beginsInsideItem = spans.some(
    ({ path, unit, start }) => unit !== "item" && start > 0 && path.some((step) => typeof step === "number"),
  );
  const warnings = beginsInsideItem
    ? `Its first item continues the last one of the part before. ${warning}`
    : warning;
  return [`${isLast ? "Last part of this response" : "Shortened to fit"}${held && `: ${held}`}. ${warnings}`];
}

/** While something is unshown, a header that leads to the next page would be a way to skip it. */
export function headerNotes(headers: Record<string, string>, isAllShown: boolean): string[] {
  const { link, ...others } = headers;
  return Object.entries(link ? { ...others, link } : others).flatMap(([name, value]) => {
    const [label, shown] =
      name === "link"
        ? ["Next page", linksOf(value).get("next")]
        : [name === "location" ? "Location" : name, value];
    return shown && (isAllShown || !LEADS_ON.test(label))
      ? cutText(`${label}: ${shown}`, MAX_HEADER_CHARS)
      : [];
  });
}

/** What the API itself left out. */
export function gapNotes({ paging, partial }: ToolResult, offersMore: boolean): string[] {
  const notes = [
    partial === "range" && "This is only a range of the whole (status 206).",
    partial === "stream" && "The response had not ended: this is what had arrived.",
    paging?.next &&
      (offersMore ? "The API may have another page." : "This is one page, and the API may have others."),
    paging?.isUncertain &&
      "This may be one page of several. Look for paging arguments before you take it for all.",
  ];
  return notes.flatMap((note) => note || []);
}
