import type { OutputPlan } from "../../catalog/tool.ts";
import { isTransportHeader } from "../../formats/http/headers.ts";
import { lettersOf } from "../../policy/paging-names.ts";
import { isCredentialParameter } from "../../policy/redaction/recognise.ts";
import type { Redactor } from "../redaction/redactor.ts";
import type { UpstreamResponse } from "../upstream/send.ts";

const anyOf = (...patterns: RegExp[]) => new RegExp(patterns.map(({ source }) => source).join("|"));

/** Often named like a credential, as `X-Next-Token` is. */
const CURSOR =
  /continuation|cursor|(?:next|prev|previous|page|paging|pagination|sync|scroll)-?(?:token|key)$/;

const DATA = anyOf(
  CURSOR,
  /^(?:link|etag|retry-after|content-range|next-range|deprecation|sunset)$/,
  /^(?!.*(?:limit|quota|time|cache|retry|hop)).*(?:total|count$)/,
  /pagina|paging|(?:^|-)(?:next|prev|pages?|pagesize|perpage|has-?more|offset|truncated)(?:-|$)/,
  /^(?:x-)?(?:(?:operation|resource|status)-)?location$|asyncoperation$/,
  /(?:job|task|operation|batch|run|export|upload|resource|entity)-?(?:id|ur[il])$/,
);

/** What a HEAD is asked for. */
const ABOUT_THE_BODY = /^(?:content-(?:length|type|disposition)|last-modified)$/;
const ABOUT_A_REFUSAL = /^allow$|rate-?limit-(?:remaining|reset)|^x-accepted-/;
/** Some documents declare every header that their gateway adds. */
const NOISE =
  /^(?:access-control-|content-(?:type|encoding|security)|strict-transport|x-(?:frame|xss|content-type|powered)|(?:date|server|vary|via|pragma|cache-control|keep-alive)$)/;
const SECRET_WORD =
  /cookie|authori[sz]|authenticat|secret|password|[cx]srf|api-?key|(?:access|auth|refresh)-?token/;

function isWanted(name: string, { status, method }: UpstreamResponse, output: OutputPlan): boolean {
  if (method === "HEAD" && ABOUT_THE_BODY.test(name)) return true;
  if (status >= 400) {
    // On any other error, an ETag is that of the error's own text.
    if (name === "etag") return status === 409 || status === 412;
    if ([403, 405, 429].includes(status) && ABOUT_A_REFUSAL.test(name)) return true;
  }
  if (DATA.test(name)) return true;
  return (output.declaredHeaders?.includes(name) ?? false) && !NOISE.test(name) && !isTransportHeader(name);
}

function isWithheld(name: string, { redact = [] }: OutputPlan, redactor: Redactor): boolean {
  if (SECRET_WORD.test(name) || redactor.wasSentAs(name)) return true;
  if (isCredentialParameter(name) && !CURSOR.test(name)) return true;
  return redact.some((field) => lettersOf(field) !== "" && lettersOf(name).endsWith(lettersOf(field)));
}

/** The response headers that carry data and that a caller may see, redacted. */
export function shownHeaders(
  response: UpstreamResponse,
  output: OutputPlan,
  redactor: Redactor,
): Record<string, string> {
  const shown: Record<string, string> = {};
  for (const [name, value] of response.headers) {
    if (value && isWanted(name, response, output) && !isWithheld(name, output, redactor))
      shown[redactor.redact(name)] = redactor.redact(value);
  }
  return shown;
}
