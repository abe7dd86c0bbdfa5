import { parseExact } from "../../formats/json/exact.ts";
import { PENDING_META_KEY } from "../../clients/pending.ts";
import { toToolError } from "../../runtime/core/to-tool-error.ts";
import { ConnectionNeeded, type ToolError } from "../../runtime/core/tool-error.ts";
import type { ToolResult } from "../../runtime/core/tool-result.ts";
import { redactionNotes } from "../../runtime/redaction/redactor.ts";
import { noteGiven } from "../../runtime/stages/record.ts";
import { bytesBlock } from "./bytes.ts";
import { fit, type Fitted } from "./fit.ts";
import { type Bookmark, fingerprintOf, writeMore } from "./more.ts";
import { CHANGED, gapNotes, headerNotes } from "./notes.ts";
import { type Rendered, textBlock, withNotes } from "./result.ts";
import { structuredPart } from "./structured.ts";

/** Which part of a result was asked for, and how. */
export interface View {
  bookmark: Bookmark;
  fields?: string[];
  /** Through search mode's call tools, which take `fields` and list no output schema. */
  isWrapped: boolean;
  /** What a `more` value is good for. */
  call: unknown;
}

export const renderError = (error: ToolError): Rendered => ({
  isError: true,
  content: [textBlock(error.text)],
  ...(error.pending && { _meta: { [PENDING_META_KEY]: error.pending } }),
  ...(error instanceof ConnectionNeeded &&
    (error.effect ?? "not sent") === "not sent" && { connectUrl: error.url }),
});

/** What a model is shown of a call: the chosen fields, thinned or in parts to fit, and then notes. */
export async function render(outcome: ToolResult | ToolError, view: View): Promise<Rendered> {
  if (!outcome.ok) return renderError(outcome);
  try {
    return await renderResult(outcome, view);
  } catch (thrown) {
    return renderError(toToolError(thrown, outcome));
  }
}

async function renderResult(result: ToolResult, view: View): Promise<Rendered> {
  const { output, annotations } = result.tool;
  // A stream would not give the same again.
  const offersMore = output.more !== undefined && result.partial !== "stream";
  const isRepeatable = annotations.readOnlyHint && result.tool.kind === "http";
  const mayThin =
    isRepeatable && !output.select && !output.schema && (view.isWrapped || output.fields === true);
  const { position } = view.bookmark;
  const fitted: Fitted =
    result.type === "bytes"
      ? { text: "", notes: [] }
      : fit(result, { position, fields: view.fields, mayThin, offersMore });

  if (result.type !== "bytes") noteGiven(result, [fitted.text, ...fitted.notes]);

  const notes = [
    ...(result.notes ?? []),
    ...(result.type === "message" ? [] : notesOn(result, fitted, offersMore)),
    ...(await waysOn(result, fitted, view, offersMore)),
  ];
  const content = withNotes(result.type === "bytes" ? bytesBlock(result) : textBlock(fitted.text), notes);
  const outputSchema = view.isWrapped ? undefined : output.schema;
  if (!outputSchema) return { content };
  if (result.type === "message")
    return { content, outputSchema, structuredContent: { status: result.status, message: result.value } };
  if (fitted.whole === undefined && gapNotes(result, offersMore).length === 0)
    return { content, outputSchema, structuredContent: result.value };
  const part = result.type === "json" ? parseExact(fitted.text) : fitted.text;
  const structuredContent = structuredPart(part, result.value, notes, outputSchema);
  // Only an error may lack structured content. Its text still holds the part, and the way on.
  return structuredContent ? { content, outputSchema, structuredContent } : { content, isError: true };
}

function notesOn(result: ToolResult, { text, notes, next }: Fitted, offersMore: boolean): string[] {
  const headers = headerNotes(result.headers, !next);
  return [
    ...(result.tool.output.includeStatus ? [`Status: ${result.status}`] : []),
    ...headers,
    ...(result.isRedacted ? redactionNotes(text, ...headers) : []),
    ...notes,
    ...gapNotes(result, offersMore),
  ];
}

/** The last lines: whether the response has changed, and how to have the rest. */
async function waysOn(result: ToolResult, { next, whole }: Fitted, view: View, offersMore: boolean) {
  const { bookmark, call, isWrapped } = view;
  if (!offersMore) return next ? [withoutMore(result, isWrapped)] : [];
  const fingerprint = whole === undefined ? undefined : await fingerprintOf(whole);
  const hasChanged = result.paging?.growth || (bookmark.fingerprint && bookmark.fingerprint !== fingerprint);
  const notes = hasChanged ? [CHANGED] : [];
  const more = next
    ? await writeMore({ page: bookmark.page, position: next, fingerprint }, call)
    : result.paging?.next;
  if (!more) return notes;
  const argument = isWrapped ? "more" : result.tool.output.more;
  return [...notes, `For what follows, repeat this call with "${argument}".`, `more: ${more}`];
}

function withoutMore({ tool, effect }: ToolResult, isWrapped: boolean): string {
  if (effect === "done") return "The write is done: do not repeat it. Use a read to see the rest.";
  if (tool.kind === "script") return "To see the rest, return less at a time.";
  return `To see the rest, ask for less${isWrapped || tool.output.fields ? ', as with "fields"' : ""}.`;
}
