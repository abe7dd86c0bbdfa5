import type { RequestPlan } from "../../catalog/request.ts";
import { type Exchange, mayHavePages, type OutputPlan } from "../../catalog/tool.ts";
import { hostOf } from "../../formats/http/hosts.ts";
import type { Call } from "../core/call.ts";
import { type OAuthClient, resolveAuthorization } from "../credentials/authorization.ts";
import { secretsFor } from "../credentials/provider.ts";
import { credentialUseOf } from "../credentials/usage.ts";
import { Pager } from "../paging/pager.ts";
import { planWithBody } from "../paging/request.ts";
import { notThisPage } from "../paging/token.ts";
import { redactorFor } from "../redaction/held.ts";
import { isPlainlyToken } from "../../policy/redaction/recognise.ts";
import { refuseMarker } from "../redaction/write-back.ts";
import { encodeBody } from "../request/body.ts";
import { buildHeaders } from "../request/headers.ts";
import { TemplateContext } from "../request/template-context.ts";
import { buildUrl } from "../request/url.ts";
import { checkDestination } from "../upstream/destination.ts";
import type { UpstreamRequest } from "../upstream/send.ts";

export interface PreparedExchange {
  request: UpstreamRequest & { client?: OAuthClient };
  output: OutputPlan;
  /** The credentials in the request that are no Worker secret, such as a forwarded token. */
  credentials: string[];
  /** The names that the request carries any credential under. */
  credentialNames: Set<string>;
  /** Only for a read, or a likely read that has pages. */
  pager?: Pager;
}

/** Builds one upstream request, and checks where it would go. */
export async function prepareExchange(
  call: Call,
  { request: plan, output }: Exchange,
): Promise<PreparedExchange> {
  const templates = new TemplateContext(call, await secretsFor(call, plan));
  const { url, body, pager } = await requestForPage(call, plan, templates);
  const headers = buildHeaders(plan, templates, body?.contentType);
  const client = resolveAuthorization(plan, templates, headers);
  const { method, limits } = plan;
  const request = { method, url, headers, body: body?.content, limits, templates, client };
  checkDestination(url, request);

  const { names, requestHeaders } = credentialUseOf(plan);
  const credentials = [...templates.forwarded, ...(client?.templates.forwarded ?? [])]
    .filter(([name, value]) => requestHeaders.has(name) || isPlainlyToken(name, value))
    .map(([, value]) => value);
  const mayRedact = () =>
    client || credentials.length > 0 || call.hooks.signRequest || !redactorFor(call, [hostOf(url)]).isIdle;
  if (call.state.effect && mayRedact()) refuseMarker(call.input);
  return { request, output, credentials, credentialNames: names, pager };
}

/** The arguments' own request is built first, so that it is checked whichever page is wanted. */
async function requestForPage(call: Call, plan: RequestPlan, templates: TemplateContext) {
  const url = buildUrl(plan, templates);
  const body = encodeBody(plan, templates);
  if (call.isPreview) return { url, body };
  if (!mayHavePages(call.tool)) {
    if (call.page) throw notThisPage();
    return { url, body };
  }
  const first = { url, body: plan.body && templates.value(plan.body.value) };
  const pager = new Pager(call, plan, first);
  await pager.turnToPage();
  const { sent } = pager;
  return {
    url: sent.url,
    body: sent.body === first.body ? body : encodeBody(planWithBody(plan, sent.body), templates),
    pager,
  };
}
