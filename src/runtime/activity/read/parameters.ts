import { HttpError } from "../../core/http-error.ts";
import type { Cursor } from "../model/entry.ts";
import { OUTCOMES } from "../model/outcomes.ts";
import type { ListQuery } from "./query.ts";

const DEFAULT_LIMIT = 100;
const MAX_LIMIT = 1000;
const NAMES = ["caller", "server", "tool", "outcome", "since", "endedSince", "cursor", "limit"];
const CHOICES = ["failed", ...OUTCOMES] as const;

function refuse(name: string, expected: string): never {
  throw new HttpError(400, `"${name}" must be ${expected}.`);
}

function timeIn(name: string, written: string): number {
  // A "+" that was not encoded arrives as a space.
  const iso = /^\d{4}-\d\d-\d\d(?:T[\d:.]+(?:Z|[+ -]\d\d:\d\d)?)?$/.test(written)
    ? written.replace(" ", "+")
    : "";
  const time = /^\d{1,15}$/.test(written) ? Number(written) : Date.parse(iso);
  return Number.isNaN(time) ? refuse(name, "a time in ISO 8601, or milliseconds since 1970") : time;
}

function cursorIn(cursor: string): Cursor {
  const [, time, id] = /^(\d{1,15})-(\w{1,32})$/.exec(cursor) ?? [];
  return id ? { time: Number(time), id } : refuse("cursor", "the nextCursor of an earlier page");
}

function limitIn(written: string): number {
  const isValid = /^[1-9]\d*$/.test(written) && Number(written) <= MAX_LIMIT;
  return isValid ? Number(written) : refuse("limit", `a whole number from 1 to ${MAX_LIMIT}`);
}

/** An empty parameter is absent. An unknown one is refused, since the answer would look filtered. */
export function listQueryIn(parameters: Record<string, string | undefined>): ListQuery {
  const unknown = Object.keys(parameters).find((name) => !NAMES.includes(name));
  if (unknown !== undefined)
    throw new HttpError(400, `Unknown parameter ${JSON.stringify(unknown)}. There are: ${NAMES.join(", ")}.`);
  const { caller, server, tool, outcome, since, endedSince, cursor, limit } = parameters;
  return {
    kind: "list",
    caller: caller || undefined,
    server: server || undefined,
    tool: tool || undefined,
    outcome: outcome
      ? (CHOICES.find((choice) => choice === outcome) ?? refuse("outcome", `one of ${CHOICES.join(", ")}`))
      : undefined,
    since: since ? timeIn("since", since) : 0,
    endedSince: endedSince ? timeIn("endedSince", endedSince) : undefined,
    after: cursor ? cursorIn(cursor) : undefined,
    limit: limit ? limitIn(limit) : DEFAULT_LIMIT,
  };
}
