import { bodyKeysOf, type Slot } from "../../catalog/paging.ts";
import type { RequestPlan } from "../../catalog/request.ts";
import type { Value } from "../../catalog/value.ts";
import type { Json } from "../../formats/json/objects.ts";
import { valueAt, withValueAt } from "../../formats/json/value-at.ts";
import { percentEncode } from "../request/styles.ts";
import type { Changes } from "./token.ts";

/** The parts of a request that paging reads and changes. */
export interface PageRequest {
  url: URL;
  body: unknown;
}

export const sentIn = ({ url, body }: PageRequest, slot: Slot | undefined): unknown => {
  if (slot === undefined) return undefined;
  const keys = bodyKeysOf(slot);
  return (keys ? valueAt(body, keys) : url.searchParams.get(slot)) ?? undefined;
};

/** A query's pairs, each with its value as written too: a cursor must go back exactly as it came. */
export function pairsOf({ search }: URL): { name: string; value: string; written: string; pair: string }[] {
  return search
    .slice(1)
    .split("&")
    .flatMap((pair) =>
      [...new URLSearchParams(pair)].map(([name, value]) => ({
        name,
        value,
        written: pair.replace(/^[^=]*=?/, ""),
        pair,
      })),
    );
}

/** Only the query and the body change, so a page is always asked of the same resource. */
export function withChanges(request: PageRequest, changes: Changes): PageRequest {
  let { body } = request;
  const query = pairsOf(request.url).flatMap(({ name, pair }) => (Object.hasOwn(changes, name) ? [] : pair));
  for (const [slot, value] of Object.entries(changes)) {
    const keys = bodyKeysOf(slot);
    if (keys) body = withValueAt(body, keys, value);
    else query.push(...[value ?? []].flat().map((text) => `${percentEncode(slot)}=${text}`));
  }
  const url = new URL(request.url);
  url.search = query.join("&");
  return { url, body };
}

/** The plan of a request that sends this body. */
export function planWithBody(plan: RequestPlan, body: unknown): RequestPlan {
  const fields = Object.entries(body as Record<string, Json>).map(([name, value]): [string, Value] => [
    name,
    { kind: "literal", value },
  ]);
  const format = plan.body ?? ({ mediaType: "application/json", encoding: "json" } as const);
  return { ...plan, body: { ...format, value: { kind: "object", fields } } };
}
