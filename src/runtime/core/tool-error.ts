import { ProtocolError, ProtocolErrorCode } from "@modelcontextprotocol/server";
import { TooComplex } from "../../formats/json-schema/validator.ts";
import { logFault, logForOperator } from "./events.ts";
import { type Result, textBlock, type CallState } from "./call.ts";

/** The `outcome` of a failed call's log line. */
export type ToolErrorKind =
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
export class ToolError extends Error {
  readonly kind: ToolErrorKind;

  constructor(kind: ToolErrorKind, message: string) {
    super(message);
    this.kind = kind;
  }
}

/** Only the operator can mend it, so the detail goes to their log. */
export function misconfigured(problem: string, advice = ""): ToolError {
  logForOperator(`${problem} ${advice}`.trim());
  return new ToolError("misconfigured", `This tool is not set up. ${problem} Tell the server's operator.`);
}

export const unconfirmed = (...lines: string[]): ToolError =>
  new ToolError("unconfirmed", lines.filter(Boolean).join("\n"));

export const unknownTool = (name: string): ToolError =>
  new ToolError("unknown_tool", `Unknown tool: ${JSON.stringify(name.slice(0, 128))}.`);

const EFFECTS = {
  "not sent": "The request was not sent, so nothing was changed.",
  refused: "The API refused the request, so the write did not happen.",
  unknown: "The write may have happened: check before you try again.",
  done: "The write did happen: do not repeat it.",
};

function asFailure(error: unknown): ToolError {
  if (error instanceof ToolError) return error;
  if (error instanceof TooComplex)
    return new ToolError("invalid", "This is too complex to check. Send less at once.");
  return new ToolError("fault", "Internal error. Tell the server's operator.");
}

export function wordsOfFailure(error: unknown, { effect }: CallState): string {
  const { kind, message } = asFailure(error);
  // An unconfirmed call's own words say where things stand, and its token must stay on the last line.
  return effect && kind !== "unconfirmed" ? `${message}\n${EFFECTS[effect]}` : message;
}

export function resultOfFailure(error: unknown, state: CallState): Result {
  const { kind, message } = asFailure(error);
  state.outcome = kind;
  if (kind === "fault") logFault(error);
  if (kind === "unknown_tool") throw new ProtocolError(ProtocolErrorCode.InvalidParams, message);
  return { isError: true, content: [textBlock(wordsOfFailure(error, state))] };
}
