import type { HttpLimits } from "../../catalog/request.ts";
import { isSecure } from "../../catalog/server.ts";
import { hostIsAllowed, hostOf } from "../../formats/http/hosts.ts";
import { misconfigured } from "../core/tool-error.ts";
import type { TemplateContext } from "../request/template-context.ts";
import { serviceFor } from "./binding.ts";

interface Outgoing {
  templates: TemplateContext;
  limits: HttpLimits;
  /** It will carry a token. */
  client?: unknown;
}

/** Why the request must not go to `url`, if it must not. */
function objectionTo(url: URL, { templates, limits, client }: Outgoing): string | undefined {
  const { secrets, allowedHosts, binding } = templates.call.server.info;
  const host = hostOf(url);
  if (allowedHosts && !hostIsAllowed(host, allowedHosts))
    return `The API's host is not in the spec's "allowedHosts".`;
  for (const name of templates.secretsUsed) {
    if (!secrets[name]?.hosts.includes(host)) return `The secret ${name} is not bound to the API's host.`;
  }
  if (isSecure(url, binding)) return undefined;
  if (client || templates.secretsUsed.size + templates.forwarded.size > 0)
    return "Credentials are never sent over plain http.";
  return limits.allowInsecureHttp ? undefined : `Plain http needs "allowInsecureHttp" in the spec.`;
}

export function checkDestination(url: URL, request: Outgoing): void {
  const objection = objectionTo(url, request);
  if (objection) throw misconfigured(objection, `The host was ${hostOf(url)}.`);
  // A missing binding fails the call here, before a limit is spent or a person is asked.
  serviceFor(url, request.templates.call);
}

/** Within its origin, or to a host that the operator has bound every credential in the request to. */
export function mayFollow(from: URL, to: URL, request: Outgoing): boolean {
  if (to.username || to.password) return false;
  if (to.origin === from.origin) return true;
  const { secretsUsed, forwarded } = request.templates;
  const isSafeScheme = to.protocol === "https:" || (to.protocol === "http:" && from.protocol === "http:");
  const isAllBound = secretsUsed.size > 0 && forwarded.size === 0 && !request.client;
  return isSafeScheme && isAllBound && !objectionTo(to, request);
}
