import { own } from "../../formats/json/objects.ts";
import type { SchemaObject } from "../../formats/json-schema/schema.ts";
import type { OutputPlan } from "../../catalog/tool.ts";
import { explain } from "../../formats/json-schema/explain.ts";
import { Validator } from "../../formats/json-schema/validator.ts";
import { type Call, type Result, textBlock } from "../core/call.ts";
import { ToolError } from "../core/tool-error.ts";
import { parseExact } from "../../formats/json/exact.ts";
import { TemplateContext } from "../request/template-context.ts";
import type { UpstreamResponse } from "../upstream/send.ts";
import { redirectError, upstreamError } from "./errors.ts";
import { pickFields } from "../../mcp/render/fields.ts";
import { compact, type JsonBody, readJson, removeFields } from "./json-body.ts";
import { linksOf } from "./links.ts";
import { bytesBlock, mediaTypeOf, textOfBody } from "./media.ts";
import type { Redactor } from "../redaction/redactor.ts";
import { selectFromSuccess } from "./reported-failure.ts";
import { cutText, shorten } from "../../formats/json/shorten.ts";

/** Indentation seldom makes JSON longer than this many times its compact form. */
const MOST_LAYOUT = 4;

interface Shown {
  text: string;
  cuts: string[];
}

/** The result for an upstream response. Secrets go first, before anything is selected or cut. */
export function shape(
  response: UpstreamResponse,
  output: OutputPlan,
  redactor: Redactor,
  call: Call,
): Result {
  const { status } = response;
  // Search mode's call tools list no output schema, so they give no structured content.
  const outputSchema = call.wrapper ? undefined : output.schema;

  const answer = own(output.onStatus, String(status));
  if (answer) {
    const message = new TemplateContext(call).text(answer, "");
    return {
      content: [textBlock(message)],
      ...(outputSchema && { outputSchema, structuredContent: { status, message } }),
    };
  }
  if (status >= 400) throw upstreamError(response, output, redactor);
  if (status >= 300 && status !== 304) throw redirectError(response, redactor);

  const shown = showBody(response, output, redactor, call);
  const links = linksOf(response.headers, redactor);
  const notes = [
    ...(output.includeStatus ? [`Status: ${status}`] : []),
    ...links,
    ...redactor.notesOn(shown?.text ?? "", ...links),
    ...(shown?.cuts.length ? [shortenedNote(shown.cuts, call)] : []),
  ];
  const body = shown
    ? textBlock(shown.text)
    : bytesBlock(response, redactor, `postern://${call.store.info.name}/${call.tool.name}`);
  const content = notes.length > 0 ? [body, textBlock(notes.join("\n"))] : [body];
  return shown && outputSchema
    ? { content, outputSchema, structuredContent: structured(shown, outputSchema) }
    : { content };
}

/** Undefined for a body that is not text. */
function showBody(
  response: UpstreamResponse,
  output: OutputPlan,
  redactor: Redactor,
  call: Call,
): Shown | undefined {
  if (response.body.length === 0 && !output.schema) {
    return { text: `The API answered ${response.status}, with no content.`, cuts: [] };
  }
  const needsJson = Boolean(output.select || output.redact || output.schema);
  const text = textOfBody(response, needsJson);
  const mayBeJson =
    text !== undefined && (needsJson || mediaTypeOf(response).endsWith("json") || /^\s*[[{]/.test(text));
  const json = mayBeJson ? readJson(text, redactor) : undefined;
  if (json) return showJson(json, output, call);
  if (needsJson)
    throw new ToolError(
      "bad_response",
      "The API's response was withheld: it is not JSON, which this tool needs.",
    );
  if (text === undefined) return undefined;

  const clean = redactor.redact(text);
  const kept = cutText(clean, output.maxOutputChars);
  return {
    text: kept,
    cuts: kept === clean ? [] : [`the text keeps ${kept.length - 1} of ${clean.length} characters`],
  };
}

function showJson(json: JsonBody, output: OutputPlan, { wrapper, state }: Call): Shown {
  const fields = wrapper?.fields;
  const { maxOutputChars } = output;
  if (!output.select && !output.redact && !fields && json.text.length <= MOST_LAYOUT * maxOutputChars) {
    const text = output.raw ? json.text : compact(json.text);
    if (text.length <= maxOutputChars) return { text, cuts: [] };
  }
  try {
    if (output.redact) removeFields(json.value, output.redact);
    const selected = output.select ? selectFromSuccess(output.select, json, output, state) : json.value;
    return shorten(fields ? pickFields(selected, fields) : selected, maxOutputChars);
  } catch (error) {
    throw error instanceof RangeError
      ? new ToolError("bad_response", "The API's response is nested too deeply to show.")
      : error;
  }
}

function shortenedNote(cuts: string[], { wrapper }: Call): string {
  const ways = wrapper ? `with "fields", a filter or a smaller page` : "with a filter or a smaller page";
  return `Shortened to fit: ${cuts.join("; ")}. Ask for less, ${ways}.`;
}

/** Clients throw on structured content that does not match its schema, so that is found here first. */
function structured({ text, cuts }: Shown, schema: SchemaObject): unknown {
  const [fault] = explain(JSON.parse(text), schema, new Validator(() => undefined), false);
  if (fault === undefined) return parseExact(text);
  if (cuts.length > 0)
    throw new ToolError("too_large", "The result is too large to give whole. Ask for less.");
  throw new ToolError(
    "bad_response",
    `The API's response does not match this tool's output schema: ${fault.replace(/^the arguments/, "the result")}`,
  );
}
