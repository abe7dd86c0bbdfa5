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
import { bytesOf, mediaTypeOf, textOfBody } from "./media.ts";
import { selectFromSuccess } from "./reported-failure.ts";

/** What an upstream response comes to. Credentials go first, before anything is selected. */
export function readValue(
  call: Call,
  response: UpstreamResponse,
  output: OutputPlan,
  redactor: Redactor,
): ToolValue {
  const { status, body } = response;
  const message = own(output.onStatus, String(status));
  if (message) return { type: "message", value: new TemplateContext(call).text(message, "") };
  if (status >= 400) throw upstreamError(response, output, redactor);
  if (status >= 300 && status !== 304) throw redirectError(response, redactor);
  if (body.length === 0 && !output.schema) return { type: "empty", value: null };

  const needsJson = Boolean(output.select || output.redact || output.schema);
  const text = textOfBody(response, needsJson);
  const mayBeJson =
    text !== undefined && (needsJson || mediaTypeOf(response).endsWith("json") || /^\s*[[{]/.test(text));
  const json = mayBeJson ? readJson(text, redactor) : undefined;
  if (json) return jsonValue(call, json, output);
  if (needsJson)
    throw new ToolError(
      "bad_response",
      "The API's response was withheld: it is not JSON, which this tool needs.",
    );
  return text === undefined ? bytesOf(response, redactor) : { type: "text", value: redactor.redact(text) };
}

function jsonValue({ state }: Call, json: JsonBody, output: OutputPlan): ToolValue {
  const { select, redact } = output;
  if (!select && !redact) return { type: "json", value: json.value, source: json.text };
  if (redact) removeFields(json.value, redact);
  return { type: "json", value: select ? selectFromSuccess(select, json, output, state) : json.value };
}
