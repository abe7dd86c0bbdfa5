import { isJSONRPCRequest, isSpecType, type RequestId, type Server } from "@modelcontextprotocol/server";
import { isObject } from "../../catalog/json.ts";
import { clientNetwork } from "../access/address.ts";
import { BoundedMap } from "../bounded-map.ts";
import type { Visit } from "../call/call.ts";
import { readTool } from "../read-tool.ts";
import { BEAT_MS } from "./keep-alive.ts";

/**
 * A 2025-era client cancels with a notification, in a request of its own. Without a session, nothing says
 * for certain whose request id it names. So it is honoured only where a mistake could not hurt: for a read,
 * in this isolate, that is the only one with that id from that caller, address and program.
 */

interface Namesakes {
  /** When each slow call with this id was last known to be running. */
  calls: Map<Server, number>;
  cancelledAt: number;
}

const byId = new BoundedMap<string, Namesakes>(2000);

function namesakesOf(id: RequestId, { caller, store, request }: Visit): Namesakes {
  const client = [caller.id, store.info.name, clientNetwork(request), request.headers.get("user-agent")];
  // Cut part by part: a long id must not push the caller out, and a slice would keep its whole text in memory.
  const key = JSON.stringify([id, ...client].map((part) => JSON.stringify(part).slice(0, 400)));
  return byId.remember(key, () => ({ calls: new Map(), cancelledAt: 0 }));
}

export function noteCancellation(message: unknown, visit: Visit): void {
  if (!isObject(message) || message.method !== "notifications/cancelled") return;
  const id = isSpecType.CancelledNotification(message) ? message.params.requestId : undefined;
  if (id !== undefined) namesakesOf(id, visit).cancelledAt = Date.now();
}

/** For each beat of a slow answer. If the call was cancelled, this stops it and gives its answer. */
export async function stopIfCancelled(
  message: unknown,
  startedAt: number,
  server: Server,
  visit: Visit,
): Promise<Response | undefined> {
  if (!isJSONRPCRequest(message)) return undefined;
  const now = Date.now();
  const { calls, cancelledAt } = namesakesOf(message.id, visit);
  for (const [call, seenAt] of calls) if (now - seenAt > 4 * BEAT_MS) calls.delete(call);
  calls.set(server, now);

  // A namesake shows itself only at its first beat, so a cancellation waits that long and then lapses.
  const isDue = cancelledAt >= startedAt && now - cancelledAt > BEAT_MS && now - cancelledAt < 4 * BEAT_MS;
  if (!isDue || calls.size > 1 || !(await isRead(String(message.params?.name), visit))) return undefined;
  calls.delete(server);
  await server.close();
  return Response.json({
    jsonrpc: "2.0",
    id: message.id,
    error: { code: -32000, message: "The call was cancelled." },
  });
}

async function isRead(name: string, { store }: Visit): Promise<boolean> {
  return (await readTool(store, name))?.annotations.readOnlyHint ?? name === "call_read_tool";
}
