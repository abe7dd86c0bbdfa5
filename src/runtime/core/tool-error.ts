import type { PendingCall } from "../../clients/pending.ts";

export type ToolErrorKind =
  | "unknown_tool"
  | "invalid"
  | "misconfigured"
  | "refused"
  | "limited"
  | "unavailable"
  | "unconfirmed"
  | "unconnected"
  | "cancelled"
  | "unreachable"
  | "timeout"
  | "too_large"
  | "redirected"
  | "upstream_error"
  | "bad_response"
  | "script_error"
  | "fault";

/** What became of a write. */
export type Effect = "not sent" | "refused" | "unknown" | "done";

const EFFECTS: Record<Effect, string> = {
  "not sent": "The request was not sent, so nothing was changed.",
  refused: "The API refused the request, so the write did not happen.",
  unknown: "The write may have happened: check before you try again.",
  done: "The write did happen: do not repeat it.",
};

export const mayHaveHappened = (effect: Effect | undefined): boolean =>
  effect === "unknown" || effect === "done";

interface Options extends ErrorOptions {
  /** How to try again. It ends the message's first line, unless a write may have happened. */
  retry?: string;
}

/** Why a call gave no value. Its message says what went wrong and what to do, with no secret and no internal URL. */
export class ToolError extends Error {
  readonly ok = false;
  readonly kind: ToolErrorKind;
  /** The API's HTTP status, if it answered. */
  status?: number;
  /** Set only for a write. */
  effect?: Effect;
  /** What the operator must mend. It goes to the log, and never to the caller. */
  problem?: string;
  /** For the activity log, which never gets the message. It quotes no argument and no response. */
  detail?: string;
  /** Where a guarded call stands. */
  pending?: PendingCall;
  readonly #retry?: string;

  constructor(kind: ToolErrorKind, message: string, options?: Options) {
    super(options?.retry ? message.replace(/\n|$/, (end) => ` ${options.retry}${end}`) : message, options);
    this.kind = kind;
    this.#retry = options?.retry;
  }

  /** Says how the call stood when it ended. */
  endedWith(status: number | undefined, effect: Effect | undefined): this {
    if (this.#retry && mayHaveHappened(effect)) this.message = this.message.replace(` ${this.#retry}`, "");
    return Object.assign(this, { status, effect });
  }

  /** The message, and what became of a write. */
  get text(): string {
    // An unconfirmed call's own words say where things stand, and its token must stay on the last line.
    return this.effect && this.kind !== "unconfirmed"
      ? `${this.message}\n${EFFECTS[this.effect]}`
      : this.message;
  }

  /** Puts `lines` before the message. */
  prefixed(...lines: (string | undefined)[]): this {
    this.message = [...lines, this.message].filter(Boolean).join("\n");
    return this;
  }
}

/** For the client to put to its user. The token comes back with the reply, and the model never sees it. */
export class ConfirmationQuestion extends ToolError {
  readonly token: string;

  constructor(question: string, token: string) {
    super("unconfirmed", question);
    this.token = token;
  }
}

/** The caller has yet to store a credential of their own, which they do at `url`. */
export class ConnectionNeeded extends ToolError {
  readonly url: string;

  constructor(message: string, url: string) {
    super("unconnected", message);
    this.url = url;
  }
}

export function misconfigured(problem: string, advice = ""): ToolError {
  const error = new ToolError(
    "misconfigured",
    `This tool is not set up. ${problem} Tell the server's operator.`,
  );
  return Object.assign(error, { problem: `${problem} ${advice}`.trim() });
}

export const unconfirmed = (...lines: string[]): ToolError =>
  new ToolError("unconfirmed", lines.filter(Boolean).join("\n"));

export const notMadeYet = (pending: PendingCall, ...lines: string[]): ToolError =>
  Object.assign(unconfirmed(...lines), {
    pending,
    detail: pending.status === "declined" ? "It was declined." : undefined,
  });

export const unknownTool = (name: string): ToolError =>
  new ToolError("unknown_tool", `Unknown tool: ${JSON.stringify(name.slice(0, 128))}.`);

export const internalError = (cause: unknown): ToolError =>
  new ToolError("fault", "Internal error. Tell the server's operator.", { cause });

export const cancelled = (): ToolError => new ToolError("cancelled", "The call was cancelled.");
