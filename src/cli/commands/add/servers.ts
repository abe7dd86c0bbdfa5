import { isLoopback } from "../../../formats/http/hosts.ts";
import type { Api, Operation } from "../../../compiler/openapi/api.ts";
import { valueAt } from "../../../compiler/source/source.ts";
import type { Gathered } from "../../documents/gather.ts";

/** Where a document's operations are sent. */
export interface Servers {
  /** Undefined where the document names several, each in full, and is left to decide. */
  baseUrl?: string;
  urls: URL[];
  /** Operations that have a server of their own, which `baseUrl` would override. */
  elsewhere: Operation[];
  /** The document said plain http, beyond loopback. */
  isUpgraded?: boolean;
}

export const isInsecure = ({ protocol, hostname }: URL): boolean =>
  protocol === "http:" && !isLoopback(hostname);

/** A relative server starts where the document came from. Undefined where there is no telling. */
export function serversOf({ operations }: Api, { url: source, data }: Gathered): Servers | undefined {
  // With no server at all it is "/". One that was named and is unusable must not be taken for that.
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
