import type { OutputPlan } from "../../catalog/tool.ts";
import { isRecord } from "../../formats/json/exact.ts";
import { shorten } from "../../formats/json/shorten.ts";
import { cutText } from "../../formats/text/cut.ts";
import { ToolError } from "../core/tool-error.ts";
import { redactionNotes, type Redactor } from "../redaction/redactor.ts";
import type { UpstreamResponse } from "../upstream/send.ts";
import { type JsonBody, readJson, removeFields } from "./json-body.ts";
import { mediaTypeOf, textOfBody } from "./media.ts";
import { select } from "./select.ts";

const MAX_EXCERPT_CHARS = 1000;
const USUAL_FIELDS = ["code", "message", "title", "detail"];
const TRACE_FIELDS = ["stack", "stacktrace", "stack_trace", "trace", "traceback", "backtrace"];
const TRACE_START = /(?:\n|\\n)(?:[ \t]|\\t){1,16}at |Traceback \(most recent/;

/** What Cloudflare answers in place of an origin that it cannot reach. */
const ORIGIN_UNREACHABLE = new Set([521, 522, 523, 525, 526, 530]);

function adviceOn({ status, headers }: UpstreamResponse): string {
  if (status === 401 || status === 403)
    return "access was denied. If the arguments are right, tell the server's operator";
  if (status === 404 || status === 410) return "not found. Check the identifiers";
  if (status < 500 && status !== 429) return "it did not accept the request";
  const seconds = /^\d{1,6}$/.exec(headers.get("retry-after") ?? "")?.[0];
  const when = seconds ? `Wait ${seconds} seconds, then try again` : "Try again later";
  return status === 429 ? `it is rate limiting this server. ${when}` : `it has a fault of its own. ${when}`;
}

/** For a status of 400 and up. */
export function upstreamError(response: UpstreamResponse, output: OutputPlan, redactor: Redactor): ToolError {
  const { status, url } = response;
  if (ORIGIN_UNREACHABLE.has(status))
    return new ToolError("unreachable", `The API is unreachable (${status}). Try again later.`);
  const excerpt =
    response.body.length === 0 ? "" : excerptOf(response, output, redactor).replaceAll(url.origin, "");
  const lines = [
    `The API answered ${status}: ${adviceOn(response)}.`,
    excerpt,
    ...(redactor.hasFound ? redactionNotes(excerpt) : []),
  ];
  return new ToolError("upstream_error", lines.filter(Boolean).join("\n"));
}

/** A redirect that was not followed. Its target is shown unless it may be an internal address. */
export function redirectError({ status, headers, url }: UpstreamResponse, redactor: Redactor): ToolError {
  const location = headers.get("location");
  const target = location ? URL.parse(redactor.redact(location), url.href) : null;
  const isPublic = target?.protocol === "https:" && target.origin !== url.origin;
  const where =
    target?.origin === url.origin ? ` to ${target.pathname}` : isPublic ? ` to ${target.href}` : "";
  const message = `The API answered ${status}, a redirect${cutText(redactor.redact(where), 2 * MAX_EXCERPT_CHARS)} that this tool does not follow.`;
  return new ToolError("redirected", message);
}

const excerptChars = ({ maxOutputChars }: OutputPlan): number => Math.min(MAX_EXCERPT_CHARS, maxOutputChars);

function excerptOf(response: UpstreamResponse, output: OutputPlan, redactor: Redactor): string {
  const text = textOfBody(response, false) ?? "";
  const json = readJson(text, redactor);
  if (!json) {
    const isWithheld =
      output.redact || output.select || output.errorSelect || mediaTypeOf(response).includes("html");
    return isWithheld ? "" : cutText(withoutTrace(redactor.redact(text)), excerptChars(output));
  }
  return jsonExcerpt(json, output);
}

/** What may be shown of a JSON body that reports an error. */
export function jsonExcerpt(json: JsonBody, output: OutputPlan): string {
  try {
    removeFields(json.value, [...TRACE_FIELDS, ...(output.redact ?? [])]);
    const shown = output.errorSelect
      ? select(output.errorSelect, json)
      : output.select
        ? usualFields(json.value)
        : json.value;
    const excerpt = shorten(shown, excerptChars(output)).text;
    return ["null", "{}"].includes(excerpt) ? "" : withoutTrace(excerpt);
  } catch {
    return ""; // the status alone is still the right answer
  }
}

const withoutTrace = (text: string): string => (text.split(TRACE_START, 1)[0] ?? "").trim();

/** The operator chose what this tool shows, and an error body must not be a way around that. */
function usualFields(value: unknown): unknown {
  if (Array.isArray(value)) return value.map(usualFields);
  if (!isRecord(value)) return value;
  const fields = Object.entries(value).filter(
    ([key]) => key === "error" || key === "errors" || USUAL_FIELDS.includes(key),
  );
  return Object.fromEntries(fields.map(([key, field]) => [key, usualFields(field)]));
}
