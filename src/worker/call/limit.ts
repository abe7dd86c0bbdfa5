import type { RateLimit } from "../../catalog/tool.ts";
import { type Claim, takeLeases } from "../limits/leases.ts";
import { weightOf } from "../mcp/read-message.ts";
import { Allowance } from "../upstream/allowance.ts";
import type { Call } from "./call.ts";

const BUILT_IN_TOOL_LIMIT: RateLimit = { perMinute: 60, concurrency: 10 };

/** Room beyond the upstream's timeout for the Durable Objects that a call waits on. */
const LEASE_MARGIN_MS = 15_000;

/** Runs `work` if the isolate's memory, the caller's limits and the server's budget admit it. */
export async function limit<T>(call: Call, work: () => Promise<T>): Promise<T> {
  const allowance = new Allowance();
  allowance.take(weightOf(call.request));
  const claims = claimsOf(call);
  let release;
  try {
    if (claims.length > 0) release = await takeLeases(claims, call);
    return await work();
  } finally {
    release?.();
    allowance.release();
  }
}

export function claimsOf({
  caller,
  tool,
  store: { info },
}: Pick<Call, "caller" | "tool" | "store">): Claim[] {
  const forCaller = caller.rules.rateLimit === "off" ? undefined : caller.rules.rateLimit;
  const builtIn = forCaller && BUILT_IN_TOOL_LIMIT;
  const forTool =
    tool.rateLimit === "off" || !(builtIn || tool.rateLimit) ? undefined : { ...builtIn, ...tool.rateLimit };
  if (!forCaller && !forTool && !info.rateLimit) return [];

  const { timeoutMs } = tool.request.limits;
  // With client credentials a call may fetch a token and send, twice.
  const sends = tool.request.authorization?.kind === "clientCredentials" ? 4 : 1;
  const leaseMs =
    Math.max(timeoutMs, tool.confirm?.preview?.request.limits.timeoutMs ?? 0) * sends + LEASE_MARGIN_MS;
  const own: Claim = {
    object: caller.id,
    whose: "you",
    tool: `${info.name}/${tool.name}`,
    total: forCaller,
    forTool,
    leaseMs,
  };
  const shared: Claim = {
    object: `server:${info.name}`,
    whose: "this server's callers together",
    tool: "",
    total: info.rateLimit,
    leaseMs,
  };
  return [own, shared].filter((claim) => claim.total || claim.forTool);
}
