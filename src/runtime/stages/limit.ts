import type { Exchange, RateLimit, Tool } from "../../catalog/tool.ts";
import { entryOf, keepsActivity } from "../activity/entry-of.ts";
import { noteRequestLine } from "../activity/request-line.ts";
import type { Call } from "../core/call.ts";
import { SCRIPT_LIMITS } from "../core/script.ts";
import { type LimitRequest, takeLeases } from "../limits/leases.ts";
import { holdMessage } from "../limits/memory-budget.ts";
import { awaitLeases, inTurn } from "../limits/turns.ts";

const BUILT_IN_TOOL_LIMIT: RateLimit = { perMinute: 60, concurrency: 10 };

/** Room beyond the upstream's timeout for the Durable Objects that a call waits on. */
const LEASE_MARGIN_MS = 15_000;

/** A guarded tool is also called to show what it would do, and to ask whether that has been approved. */
type Purpose = "act" | "propose" | "poll";

/** Runs `work` if the isolate's memory, the caller's limits and the server's budget admit it. `record` ends its leases. */
export function limit<T>(call: Call, purpose: Purpose, work: () => Promise<T>): Promise<T> {
  if (!call.parent) return admitted(call, purpose, work);
  return inTurn(call, limitRequestsOf(call, purpose), () => admitted(call, purpose, work));
}

/** Counts `calls` more against the caller's own limits, as far as they have room. */
export async function surcharge(call: Call, calls: number): Promise<void> {
  if (calls === 0) return;
  const requests = limitRequestsOf(call, "poll");
  await Promise.allSettled(Array.from({ length: calls }, () => takeLeases(requests, call)));
}

async function admitted<T>(call: Call, purpose: Purpose, work: () => Promise<T>): Promise<T> {
  const { state } = call;
  noteRequestLine(call, "prepared");
  const isRecorded = purpose === "act" && state.effect !== undefined && keepsActivity(call);
  const requests = limitRequestsOf(call, purpose, isRecorded);
  const own = isRecorded ? requests[0] : undefined;
  if (own) {
    const running = entryOf(call, state, "running");
    own.write = { ...running, effect: "unknown", ms: running.ms + own.leaseMs };
  }
  const releaseMessage = holdMessage(call.request);
  try {
    if (requests.length > 0) state.leases.push(await awaitLeases(requests, call));
    state.isOnRecord ||= isRecorded;
    return await work();
  } finally {
    releaseMessage();
  }
}

function longestMs(work: Tool | Exchange): number {
  if (!work.request) return SCRIPT_LIMITS.ms;
  const { limits, authorization } = work.request;
  // With client credentials a call may fetch a token and send, twice.
  return limits.timeoutMs * (authorization?.kind === "clientCredentials" ? 4 : 1);
}

/** Every call counts for its caller, one that reaches the API for the server, and one that acts for the tool. */
export function limitRequestsOf(
  { caller, tool, server: { info }, parent }: Pick<Call, "caller" | "tool" | "server" | "parent">,
  purpose: Purpose = "act",
  isRecorded = false,
): LimitRequest[] {
  const acts = purpose === "act";
  const preview = tool.confirm?.preview;
  const forCaller = caller.rules.rateLimit === "off" ? undefined : caller.rules.rateLimit;
  // The built-in limit stops a model that loops. A script has bounds of its own, and real tasks make hundreds of calls.
  const builtIn = forCaller && !parent ? BUILT_IN_TOOL_LIMIT : undefined;
  const forTool =
    acts && tool.rateLimit !== "off" && (builtIn || tool.rateLimit)
      ? { ...builtIn, ...tool.rateLimit }
      : undefined;
  const forServer = acts || (purpose === "propose" && preview) ? info.rateLimit : undefined;
  if (!forCaller && !forTool && !forServer && !isRecorded) return [];

  const leaseMs = longestMs(acts || !preview ? tool : preview) + LEASE_MARGIN_MS;
  const own: LimitRequest = {
    object: caller.id,
    whose: "you",
    // No tool has an empty name, so that row adds only to the caller's total.
    tool: `${info.name}/${acts && (forTool || !parent) ? tool.name : ""}`,
    total: forCaller,
    forTool,
    leaseMs,
  };
  if (tool.kind === "script") return scriptRequests(own, tool);
  const shared: LimitRequest = {
    object: `server:${info.name}`,
    whose: "this server's callers together",
    tool: "",
    total: forServer,
    leaseMs,
  };
  return [own, shared].filter(
    (request) => request.total || request.forTool || (isRecorded && request === own),
  );
}

/**
 * A script counts as a call, but holds none of the slots that its own calls will need, and reaches no API itself.
 * How many of one script tool may run at once is therefore counted in an object of its own.
 */
function scriptRequests(own: LimitRequest, { rateLimit }: Tool): LimitRequest[] {
  const withoutSlots = (limits?: RateLimit) => limits && { ...limits, concurrency: undefined };
  const counted = { ...own, total: withoutSlots(own.total), forTool: withoutSlots(own.forTool) };
  const concurrency = own.forTool && rateLimit !== "off" ? rateLimit?.concurrency : undefined;
  const { whose, tool, leaseMs } = own;
  const held = { object: `scripts:${own.object}`, whose, tool, leaseMs, forTool: { concurrency } };
  return concurrency === undefined ? [counted] : [counted, held];
}
