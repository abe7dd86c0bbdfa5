import { ProtocolError, ProtocolErrorCode } from "@modelcontextprotocol/server";
import { logFault, logForOperator } from "../log.ts";
import { type Result, textBlock, type Trace } from "./call.ts";

/** The `outcome` of a failed call's log line. */
export type FailureKind =
  | "unknown_tool"
  | "invalid"
  | "misconfigured"
  | "refused"
  | "limited"
  | "unavailable"
  | "unconfirmed"
  | "cancelled"
  | "unreachable"
  | "timeout"
  | "too_large"
  | "redirected"
  | "upstream_error"
  | "bad_response";

/** Its message is for the model: what went wrong and what to do, with no secret and no internal URL. */
export class Failure extends Error {
  readonly kind: FailureKind;

  constructor(kind: FailureKind, message: string) {
    super(message);
    this.kind = kind;
  }
}

/** Only the operator can mend it, so the detail goes to their log. */
export function misconfigured(problem: string, advice = ""): Failure {
  logForOperator(`${problem} ${advice}`.trim());
  return new Failure("misconfigured", `This tool is not set up. ${problem} Tell the server's operator.`);
}

export const unknownTool = (name: string): Failure =>
  new Failure("unknown_tool", `Unknown tool: ${JSON.stringify(name.slice(0, 128))}.`);

const EFFECTS = {
  "not sent": "The request was not sent, so nothing was changed.",
  refused: "The API refused the request, so the write did not happen.",
  unknown: "The write may have happened: check before you try again.",
  done: "The write did happen: do not repeat it.",
};

export function wordsOfFailure(error: unknown, { effect }: Trace): string {
  if (!(error instanceof Failure))
    return `Internal error. Tell the server's operator.${effect ? `\n${EFFECTS[effect]}` : ""}`;
  // An unconfirmed call's own words say where things stand, and its token must stay on the last line.
  return effect && error.kind !== "unconfirmed" ? `${error.message}\n${EFFECTS[effect]}` : error.message;
}

export function resultOfFailure(error: unknown, trace: Trace): Result {
  trace.outcome = error instanceof Failure ? error.kind : "fault";
  if (!(error instanceof Failure)) logFault(error);
  else if (error.kind === "unknown_tool")
    throw new ProtocolError(ProtocolErrorCode.InvalidParams, error.message);
  return { isError: true, content: [textBlock(wordsOfFailure(error, trace))] };
}
