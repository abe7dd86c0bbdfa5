import type { Parameter, RequestPlan } from "../../catalog/request.ts";
import { mayBeShown, placeholder } from "../activity/request-line.ts";
import type { Call } from "../core/call.ts";
import { formText, parameterPairs } from "../request/pairs.ts";
import { percentEncode } from "../request/styles.ts";
import { TemplateContext } from "../request/template-context.ts";
import { pathText } from "../request/url.ts";

/** The method and URL, for an approver. Made from the plan, because the real URL may hold a credential. */
export function shownRequestOf(call: Call): string | undefined {
  const plan = call.tool.request;
  if (!plan) return undefined;
  const templates = new TemplateContext(call);
  const path = plan.path.map((part, index) => {
    if (typeof part === "string") return part;
    return mayBeShown(part) ? pathText(part, templates, plan.path[index - 1]) : placeholder(part);
  });
  const pairOf = (parameter: Parameter) =>
    mayBeShown(parameter)
      ? formText(parameterPairs([parameter], templates))
      : `${parameter.name}=${placeholder(parameter)}`;
  const query = plan.query?.map(pairOf).filter(Boolean).join("&");
  return `${plan.method} ${baseOf(plan, templates)}${path.join("")}${query ? `?${query}` : ""}`;
}

function baseOf({ baseUrl, path }: RequestPlan, templates: TemplateContext): string {
  const parts = baseUrl.map((part, index) => {
    if (typeof part === "string") return part;
    if (part.kind === "requestHeader" || (part.kind === "env" && index > 0)) return `{${part.name}}`;
    const text = templates.text([part]);
    if (index > 0) return percentEncode(text);
    // An address from a variable may be a webhook's, whose path is its secret.
    const url = URL.parse(text);
    return url ? url.origin + (url.pathname.length > 1 ? "/…" : "") : "…";
  });
  return path.length > 0 ? parts.join("").replace(/\/$/, "") : parts.join("");
}
