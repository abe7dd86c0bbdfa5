import type { ContentBlock } from "@modelcontextprotocol/server";
import type { SchemaObject } from "../../formats/json-schema/schema.ts";
import { parseExact } from "../../formats/json/exact.ts";
import { toToolError } from "../../runtime/core/to-tool-error.ts";
import { ConnectionNeeded, ToolError } from "../../runtime/core/tool-error.ts";
import type { ToolResult } from "../../runtime/core/tool-result.ts";
import { redactionNotes } from "../../runtime/redaction/redactor.ts";
import { faultAgainst } from "../../runtime/response/output-schema.ts";
import { fit, type Fitted } from "./fit.ts";
import { linkNotes } from "./links.ts";
import { type Rendered, textBlock, withNotes } from "./result.ts";

/** Given by search mode's call tools, which take `fields` and list no output schema. */
export interface Wrapper {
  fields?: string[];
}

export const renderError = (error: ToolError): Rendered => ({
  isError: true,
  content: [textBlock(error.text)],
  ...(error instanceof ConnectionNeeded &&
    (error.effect ?? "not sent") === "not sent" && { connectUrl: error.url }),
});

/** What a model is shown of a call: the chosen fields, shortened to fit, and then notes. */
export function render(outcome: ToolResult | ToolError, wrapper?: Wrapper): Rendered {
  if (!outcome.ok) return renderError(outcome);
  try {
    return renderResult(outcome, wrapper);
  } catch (thrown) {
    return renderError(toToolError(thrown, outcome));
  }
}

function renderResult(result: ToolResult, wrapper?: Wrapper): Rendered {
  if (result.type === "bytes") return { content: withNotes(bytesBlock(result), notesOn(result, "")) };
  const fitted = fit(result, wrapper?.fields);
  const notes = result.type === "message" ? [] : notesOn(result, fitted.text);
  if (fitted.cuts.length > 0) {
    const ways = wrapper ? `with "fields", a filter or a smaller page` : "with a filter or a smaller page";
    notes.push(`Shortened to fit: ${fitted.cuts.join("; ")}. Ask for less, ${ways}.`);
  }
  const content = withNotes(textBlock(fitted.text), notes);
  const outputSchema = wrapper ? undefined : result.tool.output.schema;
  return outputSchema
    ? { content, outputSchema, structuredContent: structured(result, fitted, outputSchema) }
    : { content };
}

function notesOn({ tool, status, headers, isRedacted, notes = [] }: ToolResult, shown: string): string[] {
  const links = linkNotes(headers);
  return [
    ...notes,
    ...(tool.output.includeStatus ? [`Status: ${status}`] : []),
    ...links,
    ...(isRedacted ? redactionNotes(shown, ...links) : []),
  ];
}

function bytesBlock({
  value,
  mediaType: mimeType,
  server,
  tool,
}: ToolResult & { type: "bytes" }): ContentBlock {
  const data = value.toBase64();
  if (mimeType.startsWith("image/")) return { type: "image", data, mimeType };
  if (mimeType.startsWith("audio/")) return { type: "audio", data, mimeType };
  return { type: "resource", resource: { uri: `postern://${server}/${tool.name}`, mimeType, blob: data } };
}

/** Clients throw on structured content that does not match its schema, and shortening can break the match. */
function structured(result: ToolResult, { text, cuts }: Fitted, schema: SchemaObject): unknown {
  if (result.type === "message") return { status: result.status, message: result.value };
  if (cuts.length === 0) return result.value;
  const shortened = parseExact(text);
  if (faultAgainst(shortened, schema) === undefined) return shortened;
  throw new ToolError("too_large", "The result is too large to give whole. Ask for less.");
}
