import type { Parameter, RequestPlan } from "../../catalog/request.ts";
import { referencesIn } from "../../catalog/value.ts";
import { cutText } from "../../formats/text/cut.ts";
import type { Call } from "../core/call.ts";
import { memoized } from "../platform/memoized.ts";
import { redactorFor } from "../redaction/held.ts";
import { isCredentialName } from "../../policy/redaction/recognise.ts";
import { TemplateContext } from "../request/template-context.ts";
import { pathText } from "../request/url.ts";
import { keepsActivity } from "./entry-of.ts";

const MAX_PATH_CHARS = 300;
/** One of our own keys, or a JWT. */
const CALLERS_CREDENTIAL = /postern_\w{16}|eyJ[\w-]+\.[\w-]+\./;

export const placeholder = ({ name, value }: Parameter): string =>
  `{${referencesIn(value).find((reference) => "name" in reference)?.name ?? name}}`;

export const mayBeShown = ({ name, value, credential }: Parameter): boolean =>
  !credential &&
  !isCredentialName(name) &&
  referencesIn(value).every(({ kind }) => ["input", "callerName", "callerVar"].includes(kind));

/** A part of a path that is never filled in is already text here. */
const shownPathOf = memoized((plan: RequestPlan): (string | Parameter)[] => {
  // A base URL from a variable may be a webhook's, whose path is its secret.
  const [base] = plan.baseUrl;
  const basePath = plan.baseUrl.length === 1 && typeof base === "string" ? URL.parse(base)?.pathname : "";
  return [
    basePath?.replace(/\/$/, "") ?? "",
    ...plan.path.map((part) => (typeof part === "string" || mayBeShown(part) ? part : placeholder(part))),
  ];
});

function filledIn(parameter: Parameter, call: Call, before?: string | Parameter): string {
  const text = pathText(parameter, new TemplateContext(call), before);
  const hosts = Object.values(call.server.info.secrets).flatMap(({ hosts }) => hosts);
  const isCredential = CALLERS_CREDENTIAL.test(text) || redactorFor(call, hosts).find(`/${text}`).length > 0;
  return isCredential ? placeholder(parameter) : text;
}

/** Made from the plan, since the URL may hold a secret. Arguments are filled in once they have made a request. */
export function noteRequestLine(call: Call, stage: "planned" | "prepared"): void {
  if (call.tool.kind !== "http" || !keepsActivity(call)) return;
  const plan = call.tool.request;
  const parts = shownPathOf(plan).map((part, index, parts) =>
    typeof part === "string"
      ? part
      : stage === "prepared"
        ? filledIn(part, call, parts[index - 1])
        : placeholder(part),
  );
  call.state.method = plan.method;
  call.state.path = cutText(parts.join(""), MAX_PATH_CHARS) || "/";
}
