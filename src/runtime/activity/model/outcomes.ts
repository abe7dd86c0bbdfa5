import { counted } from "../../../formats/text/format.ts";
import type { Entry, Outcome } from "./entry.ts";

/** A tool error's own message may quote an argument or a response, so the log has words of its own. */
const REASONS: Record<Outcome, string> = {
  ok: "",
  unknown_tool: "There is no such tool.",
  invalid: "The arguments were not valid.",
  misconfigured: "The tool is not set up.",
  refused: "It was a write through a read tool, or a hook or a rule refused it.",
  limited: "A rate limit was reached.",
  unavailable: "Postern was busy, or could not reach its storage.",
  unconfirmed: "The call needs a confirmation or an approval.",
  unconnected: "The caller has not connected their own account at the API.",
  cancelled: "The client cancelled the call.",
  unreachable: "The API could not be reached.",
  timeout: "The API did not answer in time.",
  too_large: "The request or its result was too large.",
  redirected: "The API answered with a redirect that is not followed.",
  upstream_error: "The API reported a failure.",
  bad_response: "The API's response could not be used.",
  script_error: "The script stopped before its end. Each call that it made has a row of its own.",
  fault: "Postern or a hook failed. The Worker's log has the stack.",
  running: "The write has not ended yet, so it may have happened.",
  interrupted: "The Worker stopped before it could record how the write ended, so it may have happened.",
  dropped: "Too many calls came at once.",
};

export const OUTCOMES = Object.keys(REASONS) as Outcome[];

const NOT_FAILURES = new Set<Outcome>([
  "ok",
  "unconfirmed",
  "unconnected",
  "cancelled",
  "running",
  "dropped",
]);
export const isFailure = (outcome: Outcome): boolean => !NOT_FAILURES.has(outcome);

const SERVER_FAILURES = new Set<Outcome>(["misconfigured", "unreachable", "timeout", "bad_response"]);

/** A failure that no better arguments would have avoided. A 403 is most often about one person or record. */
export const isServerFailure = (outcome: Outcome, status = 0): boolean =>
  SERVER_FAILURES.has(outcome) ||
  (outcome === "upstream_error" && (status >= 500 || [401, 429].includes(status)));

function meaningOf(status: number): string {
  if (status === 401 || status === 403) return "it denied access";
  if (status === 404 || status === 410) return "not found";
  if (status === 429) return "it is rate limiting this server";
  if (status >= 500) return "it has a fault of its own";
  return status >= 400 ? "it did not accept the request" : "its response reports a failure";
}

export function reasonOf({ outcome, tool, status, detail, count = 0 }: Entry): string {
  if (outcome === "dropped") return `${counted(count, "call")} not kept. ${detail ?? REASONS.dropped}`;
  if (outcome === "unknown_tool" && tool) return "The caller's rules forbid this tool.";
  if (outcome === "upstream_error" && status && !detail)
    return `The API answered ${status}: ${meaningOf(status)}.`;
  return detail ?? REASONS[outcome];
}
