import { hostOf } from "../../catalog/hosts.ts";
import type { RequestPlan } from "../../catalog/request.ts";
import { redactorFor } from "../redaction/held.ts";
import { isPlainlyToken } from "../redaction/recognise.ts";
import { refuseMarker } from "../redaction/write-back.ts";
import { type Credentials, resolveAuthorization } from "../upstream/authorization.ts";
import { encodeBody } from "../upstream/body.ts";
import { checkDestination } from "../upstream/destination.ts";
import { buildHeaders } from "../upstream/headers.ts";
import type { UpstreamRequest } from "../upstream/send.ts";
import { credentialUseOf } from "../upstream/sent-credentials.ts";
import { buildUrl } from "../upstream/url.ts";
import { Scope } from "../upstream/scope.ts";
import type { Call } from "./call.ts";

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
  const scope = new Scope(call);
  const url = buildUrl(plan, scope);
  const body = encodeBody(plan, scope);
  const headers = buildHeaders(plan, scope, body?.contentType);
  const client = resolveAuthorization(plan, scope, headers);

  const { names, requestHeaders } = credentialUseOf(plan);
  const credentials = [...scope.forwarded, ...(client?.scope.forwarded ?? [])]
    .filter(([name, value]) => requestHeaders.has(name) || isPlainlyToken(name, value))
    .map(([, value]) => value);

  const request = {
    method: plan.method,
    url,
    headers,
    body: body?.content,
    limits: plan.limits,
    scope,
    client,
    credentials,
    credentialNames: names,
  };
  checkDestination(url, request);
  const isWrite = call.trace.effect !== undefined;
  if (isWrite && (client || credentials.length > 0 || !redactorFor(call, [hostOf(url)]).isIdle))
    refuseMarker(call.input);
  return request;
}
