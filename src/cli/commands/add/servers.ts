import { isLoopback } from "../../../formats/http/hosts.ts";
import type { Api, Operation } from "../../../compiler/openapi/api.ts";
import { valueAt } from "../../../compiler/source/source.ts";
import type { ParsedFile } from "../../documents/parse.ts";

/** Where a document's operations are sent. */
export interface Servers {
  /** Undefined if the document has several absolute server URLs. Each operation then keeps its own. */
  baseUrl?: string;
  urls: URL[];
  /** Operations that have a server of their own, which `baseUrl` would override. */
  elsewhere: Operation[];
  /** The document gave plain http for a remote host, and https is used instead. */
  isUpgraded?: boolean;
}

export const isInsecure = ({ protocol, hostname }: URL): boolean =>
  protocol === "http:" && !isLoopback(hostname);

/** Nothing in the document says where the API is, not even by a path. */
export const namesNoServer = (data: unknown, { operations }: Api): boolean =>
  [["servers", 0], ["host"], ["basePath"]].every((path) => valueAt(data, path) === undefined) &&
  operations.every(({ serverUrl }) => !serverUrl);

/** A relative server URL is resolved against the document's URL. Undefined if that gives no address. */
export function serversOf({ operations }: Api, { url: source, data }: ParsedFile): Servers | undefined {
  // The default "/" applies only if the document names no server, not if it names an unusable one.
  const namesOne = Boolean(valueAt(data, ["servers", 0, "url"]) ?? valueAt(data, ["host"]));
  const resolve = (written: string | undefined) => {
    const url = written === undefined && namesOne ? null : URL.parse(written || "/", source.href);
    return url && /^https?:$/.test(url.protocol) ? url : undefined;
  };
  const groups = [...Map.groupBy(operations, ({ serverUrl }) => serverUrl)].sort(
    ([, a], [, b]) => b.length - a.length,
  );
  const named = groups.flatMap(([written]) => URL.parse(written ?? "") ?? []);
  if (groups.length > 1 && named.length === groups.length && !named.some(isInsecure))
    return { urls: named, elsewhere: [] };

  const main = resolve(groups[0]?.[0]);
  if (!main) return undefined;
  const elsewhere = groups.flatMap(([written, group]) => (resolve(written)?.href === main.href ? [] : group));
  const isUpgraded = isInsecure(main);
  if (isUpgraded) main.protocol = "https:";
  return { baseUrl: (main.origin + main.pathname).replace(/\/+$/, ""), urls: [main], elsewhere, isUpgraded };
}
