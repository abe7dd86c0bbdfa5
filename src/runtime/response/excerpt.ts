import type { OutputPlan } from "../../catalog/tool.ts";
import { isRecord } from "../../formats/json/exact.ts";
import { shorten } from "../../formats/json/shorten.ts";
import { cutText } from "../../formats/text/cut.ts";
import type { Redactor } from "../redaction/redactor.ts";
import type { UpstreamResponse } from "../upstream/send.ts";
import { type JsonBody, readJson, removeFields } from "./json-body.ts";
import { textOfBody } from "./media.ts";
import { select } from "./select.ts";

const MAX_EXCERPT_CHARS = 1000;
const USUAL_FIELDS = /^(?:errors?|code|message|title|detail)$/;
/** Of a 5xx, whose other fields are mostly the API's own workings. */
const MESSAGE_FIELDS =
  /^(?:errors?|code|title|detail|reason|msg|fault(?:string)?|(?:error|exception)?_?(?:message|description))$/i;
const XML_MESSAGE = /<(?:message|faultstring)>([^<]*)/i;
const MAX_MESSAGE_CHARS = 300;
const TRACE_FIELDS = ["stack", "stacktrace", "stack_trace", "trace", "traceback", "backtrace"];
const TRACE_START =
  /(?:\n|\\n)(?:[ \t]|\\t){1,16}at |Traceback \(most recent|Stack trace:|goroutine \d+ \[| at [\w$.<>]+ ?\([^()\s]+:\d+/;
/** A driver's error often quotes its connection string. */
const URL_PASSWORD = /(?<=:\/\/)[^\s/@:]{0,200}:[^\s/@]{1,200}@/g;

const excerptChars = ({ maxOutputChars }: OutputPlan): number => Math.min(MAX_EXCERPT_CHARS, maxOutputChars);

/** What may be shown of an error's body. Of a 5xx, that is only its message. */
export function excerptOf(response: UpstreamResponse, output: OutputPlan, redactor: Redactor): string {
  const isFault = response.status >= 500;
  const text = textOfBody(response, false) ?? "";
  const json = readJson(text, redactor);
  if (json) return jsonExcerpt(json, output, isFault);
  if (output.redact || output.select || output.errorSelect || response.mediaType.includes("html")) return "";
  const clean = redactor.redact(text);
  if (!isFault) return cutText(withoutInternals(clean), excerptChars(output));
  return shortMessage(/^\s*</.test(clean) ? (XML_MESSAGE.exec(clean)?.[1] ?? "") : clean);
}

/** What may be shown of a JSON body that reports an error. */
export function jsonExcerpt(json: JsonBody, output: OutputPlan, isFault = false): string {
  try {
    removeFields(json.value, [...TRACE_FIELDS, ...(output.redact ?? [])]);
    let shown = json.value;
    if (output.errorSelect) shown = select(output.errorSelect, json);
    // The operator chose what this tool shows, and an error body must not be a way around that.
    else if (output.select) shown = onlyFields(shown, USUAL_FIELDS, isFault ? shortMessage : String);
    else if (isFault) shown = onlyFields(shown, MESSAGE_FIELDS, shortMessage);
    const excerpt = shorten(shown, excerptChars(output)).text;
    return ["null", "{}", "[]", '""'].includes(excerpt) ? "" : withoutInternals(excerpt);
  } catch {
    return ""; // the status alone is still the right answer
  }
}

const withoutInternals = (text: string): string =>
  (text.split(TRACE_START, 1)[0] ?? "").replace(URL_PASSWORD, "").trim();

const shortMessage = (text: string): string =>
  cutText(withoutInternals(text).split(/[\r\n]/, 1)[0] ?? "", MAX_MESSAGE_CHARS);

function onlyFields(value: unknown, names: RegExp, reword: (text: string) => string): unknown {
  if (typeof value === "string") return reword(value);
  if (Array.isArray(value)) return value.map((item) => onlyFields(item, names, reword));
  if (!isRecord(value)) return value;
  const fields = Object.entries(value).filter(([key]) => names.test(key));
  return Object.fromEntries(fields.map(([key, field]) => [key, onlyFields(field, names, reword)]));
}
