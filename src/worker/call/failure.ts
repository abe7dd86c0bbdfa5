import { ProtocolError, ProtocolErrorCode } from "@modelcontextprotocol/server";
import { TooComplex } from "../../catalog/validation/validator.ts";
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
  | "bad_response"
  | "fault";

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

export const unconfirmed = (...lines: string[]): Failure =>
  new Failure("unconfirmed", lines.filter(Boolean).join("\n"));

export const unknownTool = (name: string): Failure =>
  new Failure("unknown_tool", `Unknown tool: ${JSON.stringify(name.slice(0, 128))}.`);

const EFFECTS = {
  "not sent": "The request was not sent, so nothing was changed.",
  refused: "The API refused the request, so the write did not happen.",
  unknown: "The write may have happened: check before you try again.",
  done: "The write did happen: do not repeat it.",
};

function asFailure(error: unknown): Failure {
  if (error instanceof Failure) return error;
  if (error instanceof TooComplex)
    return new Failure("invalid", "This is too complex to check. Send less at once.");
  return new Failure("fault", "Internal error. Tell the server's operator.");
}

export function wordsOfFailure(error: unknown, { effect }: Trace): string {
  const { kind, message } = asFailure(error);
  // An unconfirmed call's own words say where things stand, and its token must stay on the last line.
  return effect && kind !== "unconfirmed" ? `${message}\n${EFFECTS[effect]}` : message;
}

export function resultOfFailure(error: unknown, trace: Trace): Result {
  const { kind, message } = asFailure(error);
  trace.outcome = kind;
  if (kind === "fault") logFault(error);
  if (kind === "unknown_tool") throw new ProtocolError(ProtocolErrorCode.InvalidParams, message);
  return { isError: true, content: [textBlock(wordsOfFailure(error, trace))] };
}
