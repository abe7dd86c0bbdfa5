import { anonymousId } from "../../policy/anonymous.ts";
import type { Caller } from "../../runtime/core/caller.ts";
import type { WorkerContext } from "../../runtime/core/context.ts";

/** The client's address or, for IPv6, its /64: one subscriber is given at least that many addresses. */
export function clientNetwork(request: Request): string {
  const address = request.headers.get("cf-connecting-ip") ?? "unknown";
  const ipv6 = address.includes(":") ? URL.parse(`http://[${address}]`)?.hostname.slice(1, -1) : undefined;
  if (ipv6 === undefined || ipv6.startsWith("::ffff:")) return address;
  const [head = [], tail = []] = ipv6.split("::").map((half) => (half ? half.split(":") : []));
  const groups = [...head, ...Array<string>(8 - head.length - tail.length).fill("0"), ...tail];
  return `${groups.slice(0, 4).join(":")}::/64`;
}

/** A stranger on a public server, who is told from others by address alone. */
export const anonymousCaller = ({ request, catalog }: WorkerContext): Caller => ({
  id: anonymousId(clientNetwork(request)),
  name: "anonymous",
  rules: { servers: [], rateLimit: catalog.settings.rateLimit },
  role: "guest",
});
