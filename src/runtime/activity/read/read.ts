import type { ActivityPage, LoggedCall } from "../../../clients/activity.ts";
import type { Caller } from "../../core/caller.ts";
import type { WorkerContext } from "../../core/context.ts";
import { HttpError } from "../../core/http-error.ts";
import { askHost } from "../store/ask.ts";
import { DAY_MS, type Entry } from "../model/entry.ts";
import { reasonOf } from "../model/outcomes.ts";
import { DIRECTORY } from "../store/directory.ts";
import type { Answer } from "./gather.ts";
import type { ListQuery, Query } from "./query.ts";

/** A caller reads their own log, and only the owner everyone's. */
export type Whose = Caller | "everyone";

/** When the oldest call that is still kept began. */
export function keptSince({ catalog }: WorkerContext): number {
  const { activity } = catalog.settings;
  if (activity === "off") throw new HttpError(404, `No activity is kept: postern.yaml says "activity: off".`);
  return Date.now() - activity.days * DAY_MS;
}

/** It takes one subrequest, however many callers there are. */
export async function readActivity<Q extends Query>(
  context: WorkerContext,
  whose: Whose,
  query: Q,
): Promise<{ answer: Answer<Q>; unread: number }> {
  const isOwn = whose !== "everyone";
  const asked = JSON.stringify({ ...query, isOwn });
  const text = await askHost(context, isOwn ? whose.id : DIRECTORY, (host) =>
    isOwn ? host.readActivity(asked) : host.readAllActivity(asked),
  );
  if (text === undefined) throw new HttpError(503, "The activity log could not be read. Try again shortly.");
  return isOwn ? { answer: JSON.parse(text), unread: 0 } : JSON.parse(text);
}

export async function readPage(
  context: WorkerContext,
  whose: Whose,
  query: ListQuery,
): Promise<ActivityPage> {
  const since = Math.max(query.since, keptSince(context));
  const { answer, unread } = await readActivity(context, whose, { ...query, since, limit: query.limit + 1 });
  const last = answer.length > query.limit ? answer[query.limit - 1] : undefined;
  return {
    calls: answer.slice(0, query.limit).map(loggedCallOf),
    nextCursor: last ? `${last.time}-${last.id}` : null,
    ...(unread > 0 && { unreadCallers: unread }),
  };
}

const loggedCallOf = (entry: Entry): LoggedCall => ({
  time: new Date(entry.time).toISOString(),
  caller: entry.caller,
  server: entry.server,
  tool: entry.tool ?? null,
  outcome: entry.outcome,
  status: entry.status ?? null,
  method: entry.method ?? null,
  path: entry.path ?? null,
  ms: ["running", "interrupted", "dropped"].includes(entry.outcome) ? null : entry.ms,
  size: entry.size ?? null,
  effect: entry.effect === "unknown" ? "may have happened" : (entry.effect ?? null),
  approvedBy: entry.approvedBy ?? null,
  script: entry.script ?? null,
  reason: reasonOf(entry) || null,
  id: entry.id,
});
