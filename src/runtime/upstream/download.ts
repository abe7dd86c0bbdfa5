import { isBound } from "../../catalog/server.ts";
import { hostIsAllowed, hostOf, isLoopback, isPublicName } from "../../formats/http/hosts.ts";
import { layersOf } from "../../policy/redaction/escapes.ts";
import { redactorFor } from "../redaction/held.ts";
import { isCredentialParameter, isPlainlyToken } from "../../policy/redaction/recognise.ts";
import { type HeaderMap, USER_AGENT } from "../request/headers.ts";
import type { TemplateContext } from "../request/template-context.ts";

/** A read may be redirected to a file on another host, which is fetched with nothing of the request. */

const SIGNATURE_NAME = /(?:sig|signature|token|tempauth|hmac|jwt|expires)$/i;
const OPAQUE_SEGMENT = /[\w!=.-]{100}/;

/** Whether `url` carries its own right of access, as those of S3, Azure, Google and Box do. */
export const isSigned = (url: URL): boolean =>
  [...url.searchParams.keys()].some((name) => SIGNATURE_NAME.test(name)) || OPAQUE_SEGMENT.test(url.pathname);

export function mayDownload(api: URL, from: URL, to: URL, templates: TemplateContext): boolean {
  const { allowedHosts, binding } = templates.call.server.info;
  if (to.username || to.password || isBound(to, binding)) return false;
  if (allowedHosts && !hostIsAllowed(hostOf(to), allowedHosts)) return false;
  const isLocal = isLoopback(from.hostname) && isLoopback(to.hostname) && /^https?:$/.test(to.protocol);
  const isPublic = to.protocol === "https:" && isPublicName(to.hostname);
  return (isLocal || isPublic) && !holdsCredential(to, api, templates);
}

/** Some APIs copy the request's query, key and all, into `Location`. */
function holdsCredential({ href }: URL, api: URL, { call, forwarded }: TemplateContext): boolean {
  if (redactorFor(call, [hostOf(api)]).find(href).length > 0) return true;
  return [...forwarded].some(
    ([name, value]) =>
      (isCredentialParameter(name) || isPlainlyToken(name, value)) &&
      layersOf(href).some((layer) => layer.includes(value.replace(/^\w+ /, ""))),
  );
}

export function downloadHeaders(headers: HeaderMap): HeaderMap {
  const range = [...headers].filter(([name, value]) => name === "range" && /^bytes=[\d, -]+$/.test(value));
  return new Map([["user-agent", USER_AGENT], ["accept", "*/*"], ...range]);
}
