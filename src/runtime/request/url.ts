import type { Parameter, RequestPlan } from "../../catalog/request.ts";
import type { Template } from "../../catalog/value.ts";
import { asRouted, matchesRoute } from "../../policy/routes.ts";
import { misconfigured, ToolError } from "../core/tool-error.ts";
import { formText, missing, parameterPairs } from "./pairs.ts";
import { inlineText, percentEncode } from "./styles.ts";
import type { TemplateContext } from "./template-context.ts";

/** Cloudflare's limit. */
const MAX_URL_LENGTH = 16_384;

/** URL parsers resolve these even when the dots are percent-encoded. */
const DOT_SEGMENT = /\/(?:\.|%2e){1,2}(?=\/|$)/i;

export function buildUrl(plan: RequestPlan, templates: TemplateContext): URL {
  const path = plan.path
    .map((part, index) => (typeof part === "string" ? part : pathText(part, templates, plan.path[index - 1])))
    .join("");
  if (DOT_SEGMENT.test(path)) {
    throw new ToolError(
      "invalid",
      `A path argument is "." or "..", which would address something else. Send its real name.`,
    );
  }
  const query = formText(parameterPairs(plan.query, templates, plan.reserved?.query));
  const href = baseOf(plan, templates) + path + (query && `?${query}`);
  if (href.length > MAX_URL_LENGTH) {
    throw new ToolError(
      "invalid",
      `The arguments make a URL of over ${MAX_URL_LENGTH} characters. Send less at once.`,
    );
  }
  if (plan.otherRoutes) refuseOtherRoutes(plan.otherRoutes, asRouted(path));
  return new URL(href);
}

function refuseOtherRoutes(routes: string[], path: string): void {
  if (!routes.some((route) => matchesRoute(route, path))) return;
  throw new ToolError(
    "invalid",
    "With these path arguments, the URL is that of another operation of the API. If you meant that operation, call its own tool, if it has one.",
  );
}

function baseOf({ baseUrl, path }: RequestPlan, templates: TemplateContext): string {
  const [first] = baseUrl;
  if (baseUrl.length === 1 && typeof first === "string") return first;
  const url = addressFrom(baseUrl, templates);
  if (url.search || url.hash) throw notAnAddress();
  const base = url.origin + url.pathname;
  return path.length > 0 ? base.replace(/\/+$/, "") : base;
}

/** A URL with its variables filled in. What a caller has a part in stays in its own label or segment. */
export function addressFrom(template: Template, templates: TemplateContext): URL {
  const parts = template.map((part, index) => {
    const text = templates.text([part]);
    const isStructure = index === 0 || typeof part === "string" || part.kind === "env";
    return isStructure ? text : percentEncode(text).replaceAll("%3A", ":");
  });
  const text = parts.join("");
  const url = parts.includes("") || DOT_SEGMENT.test(text) ? null : URL.parse(text);
  if (!url || !/^https?:$/.test(url.protocol) || url.username || url.password) throw notAnAddress();
  return url;
}

const notAnAddress = () =>
  misconfigured("The API's address, with its variables filled in, is not a plain http(s) URL.");

export function pathText(
  parameter: Parameter,
  templates: TemplateContext,
  before?: string | Parameter,
): string {
  const { name, style, multiSegment, mayBeEmpty, isQuoted } = parameter;
  // These leave their mark, `;name` or a dot, even when empty.
  const isMarked = style === "matrix" || style === "label";
  const refuse = (why: string) =>
    new ToolError("invalid", `${name} goes in the URL's path, so it must not ${why}.`);
  const encodeSegment = (text: string) => {
    if (text === "" && !isMarked)
      throw refuse(multiSegment ? "be empty, end with a slash or hold two in a row" : "be empty");
    if (/\p{Cc}/u.test(text)) throw refuse("hold control characters");
    return percentEncode(isQuoted ? text.replaceAll("'", "''") : text);
  };
  const value = templates.value(parameter.value);
  if (mayBeEmpty && (value === "" || (multiSegment && value === "/"))) return "";
  // APIs print such a value with a leading slash, which the path already has.
  const hasSlash = typeof before === "string" && before.endsWith("/");
  const encode = multiSegment
    ? (text: string) => (hasSlash ? text.replace(/^\//, "") : text).split("/").map(encodeSegment).join("/")
    : encodeSegment;
  const text = inlineText(name, value, parameter, encode);
  if (text === undefined) throw missing(parameter);
  return text;
}
