import { hostOf } from "../../formats/http/hosts.ts";
import type { RequestPlan } from "../../catalog/request.ts";
import { redactorFor } from "../redaction/held.ts";
import { isPlainlyToken } from "../redaction/recognise.ts";
import { refuseMarker } from "../redaction/write-back.ts";
import { type Credentials, resolveAuthorization } from "../credentials/authorization.ts";
import { encodeBody } from "../request/body.ts";
import { checkDestination } from "../upstream/destination.ts";
import { buildHeaders } from "../request/headers.ts";
import type { UpstreamRequest } from "../upstream/send.ts";
import { credentialUseOf } from "../credentials/usage.ts";
import { buildUrl } from "../request/url.ts";
import { TemplateContext } from "../request/template-context.ts";
import type { Call } from "../core/call.ts";

export interface PreparedRequest extends UpstreamRequest {
  /** To be exchanged for a token, once the call has been admitted. */
  client?: Credentials;
  /** Those that it carries and that are no Worker secret. */
  credentials: string[];
  /** The names that it carries any credential under. */
  credentialNames: Set<string>;
}

/** Builds the upstream request and checks where it would go. It sends nothing. */
export function prepare(call: Call, plan: RequestPlan): PreparedRequest {
  const templates = new TemplateContext(call);
  const url = buildUrl(plan, templates);
  const body = encodeBody(plan, templates);
  const headers = buildHeaders(plan, templates, body?.contentType);
  const client = resolveAuthorization(plan, templates, headers);

  const { names, requestHeaders } = credentialUseOf(plan);
  const credentials = [...templates.forwarded, ...(client?.templates.forwarded ?? [])]
    .filter(([name, value]) => requestHeaders.has(name) || isPlainlyToken(name, value))
    .map(([, value]) => value);

  const request = {
    method: plan.method,
    url,
    headers,
    body: body?.content,
    limits: plan.limits,
    templates,
    client,
    credentials,
    credentialNames: names,
  };
  checkDestination(url, request);
  const isWrite = call.state.effect !== undefined;
  if (isWrite && (client || credentials.length > 0 || !redactorFor(call, [hostOf(url)]).isIdle))
    refuseMarker(call.input);
  return request;
}
