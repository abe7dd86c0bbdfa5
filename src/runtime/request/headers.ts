import type { RequestPlan } from "../../catalog/request.ts";
import { ToolError } from "../core/tool-error.ts";
import { missing, parameterPairs, refuseReserved } from "./pairs.ts";
import { inlineText, percentEncode, verbatim } from "./styles.ts";
import type { TemplateContext } from "./template-context.ts";

export const USER_AGENT = "postern";

/** By lower-case name. */
export type HeaderMap = Map<string, string>;

export function buildHeaders(
  plan: RequestPlan,
  templates: TemplateContext,
  contentType: string | undefined,
): HeaderMap {
  const headers: HeaderMap = new Map([
    ["user-agent", USER_AGENT],
    ["accept", plan.accept ?? "application/json, */*;q=0.8"],
  ]);
  if (contentType) headers.set("content-type", contentType);

  for (const parameter of plan.headers ?? []) {
    const text = inlineText(parameter.name, templates.value(parameter.value), parameter, verbatim);
    if (text !== undefined) headers.set(parameter.name.toLowerCase(), fieldValue(parameter.name, text));
    else if (parameter.required) throw missing(parameter);
    if (text && parameter.value.kind === "input" && parameter.name.toLowerCase() === "cookie") {
      refuseReserved(
        text.split(";").map((cookie) => cookie.replace(/=.*/s, "")),
        plan.reserved?.cookie,
      );
    }
  }

  const cookies = parameterPairs(plan.cookies, templates, plan.reserved?.cookie).map(([name, value]) => {
    if (value.includes(";")) throw new ToolError("invalid", `The cookie ${name} must not hold a semicolon.`);
    return `${name.replace(/[^\w!#$&'*+.^`|~[\]-]+/g, percentEncode)}=${fieldValue("Cookie", value)}`;
  });
  if (cookies.length > 0) headers.set("cookie", [headers.get("cookie") ?? [], cookies].flat().join("; "));
  return headers;
}

/** RFC 9110, section 5.5. */
function fieldValue(name: string, text: string): string {
  if (!/[^\P{Cc}\t]/u.test(text)) return text;
  throw new ToolError("invalid", `The ${name} header must not hold line breaks or other control characters.`);
}
