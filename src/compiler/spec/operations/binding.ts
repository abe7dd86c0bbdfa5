import type { ServiceBinding } from "../../../catalog/server.ts";
import type { Api, Operation, SecurityScheme } from "../../openapi/api.ts";
import type { SourceNode } from "../../source/source-node.ts";
import type { ApiSpec } from "../file/format.ts";
import { fixedOrigin, isPlainAddress } from "../templates/url.ts";

/** `api.binding`, with the origin that it stands for: that of `baseUrl`, or else of the document's server. */
export function bindingOf(spec: ApiSpec, api: Api, node: SourceNode): ServiceBinding | undefined {
  const { binding: name, baseUrl } = spec;
  if (!name) return undefined;
  // RFC 2606 reserves `.invalid`, so no host on the network has this name.
  const unnamed = `https://${name.toLowerCase().replaceAll("_", "-")}.invalid`;
  const url = baseUrl ? fixedOrigin([baseUrl]) : URL.parse(api.serverUrl ?? "", unnamed);
  if (url && isPlainAddress(url.origin)) return { name, origin: url.origin };
  return node.error(
    `A binding stands for one fixed http or https host, and ${baseUrl ?? api.serverUrl} names none. Write the host out in api.baseUrl. Each Wrangler environment can bind ${name} to another Worker.`,
  );
}

/** The document with its missing and relative URLs taken to be at the binding's origin. */
export function servedAt(api: Api, { origin }: ServiceBinding): Api {
  const absolute = (url: string, base = origin) => URL.parse(url, base)?.href ?? url;

  function located(operation: Operation): Operation {
    // This operation names a server of its own that cannot be read, which may be another host.
    if (operation.serverUrl === undefined && api.serverUrl !== undefined) return operation;
    return { ...operation, serverUrl: absolute(operation.serverUrl ?? "").replace(/\/$/, "") };
  }
  function withTokenUrl(scheme: SecurityScheme): SecurityScheme {
    if (scheme.kind !== "oauth" || !scheme.tokenUrl) return scheme;
    return { ...scheme, tokenUrl: absolute(scheme.tokenUrl, absolute(`${api.serverUrl ?? ""}/`)) };
  }
  return {
    ...api,
    operations: api.operations.map(located),
    securitySchemes: new Map([...api.securitySchemes].map(([name, scheme]) => [name, withTokenUrl(scheme)])),
  };
}
