import type { OutputPlan } from "../../catalog/tool.ts";
import { own } from "../../formats/json/objects.ts";
import type { Call } from "../core/call.ts";
import { ToolError } from "../core/tool-error.ts";
import type { ToolValue } from "../core/tool-result.ts";
import type { Redactor } from "../redaction/redactor.ts";
import { TemplateContext } from "../request/template-context.ts";
import type { UpstreamResponse } from "../upstream/send.ts";
import { redirectError, upstreamError } from "./errors.ts";
import { type JsonBody, readJson, removeFields } from "./json-body.ts";
import { bytesOf, isJsonResponse, textOfBody } from "./media.ts";
import { arrivedText } from "./partial.ts";
import { selectFromSuccess } from "./reported-failure.ts";

/** What an upstream response comes to. Credentials go first, before anything is selected. */
export function readValue(
  call: Call,
  response: UpstreamResponse,
  output: OutputPlan,
  redactor: Redactor,
  beforeSelect?: (json: JsonBody) => void,
): ToolValue {
  const { status, body, interruption } = response;
  const message = own(output.onStatus, String(status));
  if (message) return { type: "message", value: new TemplateContext(call).text(message, "") };
  if (status >= 400) throw upstreamError(response, output, redactor);
  const isOutcomeElsewhere = status === 303 && call.state.effect === "done";
  if (status >= 300 && status !== 304 && !isOutcomeElsewhere) throw redirectError(response, redactor);
  if (body.length === 0 && !output.schema) return { type: "empty", value: null };

  const needsJson = Boolean(output.select || output.redact || output.schema);
  if (interruption && needsJson) throw interruption;
  if (interruption) return { type: "text", value: arrivedText(response, interruption, redactor) };

  const text = textOfBody(response, needsJson);
  const type = response.mediaType;
  // PHP and others label JSON as HTML, or not at all, unless they are told otherwise.
  const isMislabelled =
    type === "" ? /^\s*[[{<]/.test(text ?? "") : type === "text/html" && output.expectsJson;
  const mayBeJson = text !== undefined && (needsJson || isMislabelled || isJsonResponse(response));
  const json = mayBeJson ? readJson(text, redactor) : undefined;
  if (json) beforeSelect?.(json);
  if (json) return jsonValue(call, json, output);
  if (mayBeJson && (needsJson || (output.expectsJson && !output.raw)) && isWebPage(response, text)) {
    call.state.effect &&= "unknown";
    throw new ToolError(
      "bad_response",
      `The API answered ${status} with an HTML page, not JSON, so it was withheld. It may be a sign-in or error page, or the API's address may be wrong. Tell the server's operator.`,
    );
  }
  if (needsJson)
    throw new ToolError(
      "bad_response",
      "The API's response was withheld: it is not JSON, which this tool needs.",
    );
  return text === undefined ? bytesOf(response, redactor) : { type: "text", value: redactor.redact(text) };
}

function isWebPage(response: UpstreamResponse, text: string): boolean {
  if (/^attachment/i.test(response.headers.get("content-disposition") ?? "")) return false;
  return (response.mediaType === "text/html" ? /^\s*</ : /^\s*<(?:!doctype )?html/i).test(text);
}

function jsonValue({ state }: Call, json: JsonBody, output: OutputPlan): ToolValue {
  const { select, redact } = output;
  if (!select && !redact) return { type: "json", value: json.value, source: json.text };
  if (redact) removeFields(json.value, redact);
  return { type: "json", value: select ? selectFromSuccess(select, json, output, state) : json.value };
}
