import { withUsedTools } from "../../catalog/tool.ts";
import { counted, digits } from "../../formats/text/format.ts";
import type { Call } from "../core/call.ts";
import type { ObjectContext } from "../core/context.ts";
import { askLimiter } from "../limits/ask.ts";
import type { LimitRequest } from "../limits/leases.ts";
import type { Limiter } from "../limits/limiter.ts";
import { limitRequestsOf } from "../stages/limit.ts";
import type { DailyLimit } from "./state.ts";

/** The limits that may refuse a call after it has been confirmed. Those of a minute pass while a person reads. */

async function requestsOf(call: Call): Promise<LimitRequest[]> {
  if (!call.batch) return limitRequestsOf(call);
  const used = withUsedTools([call.tool]);
  const each = call.batch.calls.map(async (queued) => {
    const server = call.catalog.servers.get(queued.server);
    const tool = used.find(({ name }) => name === queued.tool) ?? (await server?.tool(queued.tool));
    if (!server || !tool) return [];
    return limitRequestsOf({ server, tool, caller: call.endpoint.callerAt(server, call.caller) });
  });
  return (await Promise.all(each)).flat();
}

export async function dailyLimitsOf(call: Call): Promise<DailyLimit[]> {
  const limits = new Map<string, DailyLimit>();
  for (const { object, tool, whose, ...request } of await requestsOf(call)) {
    for (const scope of ["total", "forTool"] as const) {
      const { perDay, tokensPerDay } = request[scope] ?? {};
      if (perDay === undefined && tokensPerDay === undefined) continue;
      const key = scope === "total" ? object : `${object} ${tool}`;
      const label = scope === "forTool" ? tool : whose === "you" ? "this caller" : whose;
      const calls = (limits.get(key)?.calls ?? 0) + 1;
      limits.set(key, { object, tool, scope, label, perDay, tokensPerDay, calls });
    }
  }
  return [...limits.values()];
}

/** A line for each limit that has too little room now. A limiter that cannot be reached gives none. */
export async function limitWarnings(context: ObjectContext, limits: DailyLimit[] = []): Promise<string[]> {
  const warnings = limits.map(async ({ object, tool, scope, label, calls, ...allowed }) => {
    const { perDay = Infinity, tokensPerDay = Infinity } = allowed;
    const usage = await askLimiter<ReturnType<Limiter["usage"]>>(context, object, async (limiter) =>
      limiter.usage(tool),
    );
    if (!usage) return [];
    const hasTokens = usage[scope].tokensPerDay < tokensPerDay;
    const left = perDay - usage[scope].perDay;
    if (hasTokens && left >= calls) return [];
    const limit = `The limit of ${hasTokens ? counted(perDay, "call") : counted(tokensPerDay, "token")} a day for ${label}`;
    return hasTokens && left > 0
      ? `${limit} has room for only ${digits(left)} of these ${digits(calls)}, so the rest would be refused now.`
      : `${limit} is used up, so this would be refused now.`;
  });
  return (await Promise.all(warnings)).flat();
}
