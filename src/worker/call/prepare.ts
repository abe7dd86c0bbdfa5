import type { RequestPlan } from "../../catalog/request.ts";
import { type Credentials, resolveAuthorization } from "../upstream/authorization.ts";
import { encodeBody } from "../upstream/body.ts";
import { checkDestination } from "../upstream/destination.ts";
import { buildHeaders } from "../upstream/headers.ts";
import type { UpstreamRequest } from "../upstream/send.ts";
import { buildUrl } from "../upstream/url.ts";
import { Scope } from "../upstream/scope.ts";
import type { Call } from "./call.ts";

export interface PreparedRequest extends UpstreamRequest {
  /** To be exchanged for a token, once the call has been admitted. */
  client?: Credentials;
}

/** Builds the upstream request and checks where it would go. It sends nothing. */
export function prepare(call: Call, plan: RequestPlan): PreparedRequest {
  const scope = new Scope(call);
  const url = buildUrl(plan, scope);
  const body = encodeBody(plan, scope);
  const headers = buildHeaders(plan, scope, body?.contentType);
  const client = resolveAuthorization(plan, scope, headers);

  const request = {
    method: plan.method,
    url,
    headers,
    body: body?.content,
    limits: plan.limits,
    scope,
    client,
  };
  checkDestination(url, request);
  return request;
}
