import type { ToolErrorKind } from "./tool-error.ts";

/** A call has ended. */
export interface CallEvent {
  event: "call";
  server: string;
  /** Null if there is no such tool, so that no caller's text reaches the log. */
  tool: string | null;
  caller: string;
  outcome: "ok" | ToolErrorKind;
  /** The API's HTTP status. */
  status: number | null;
  upstreamMs: number | null;
  ms: number;
  /** The id that a script's own event shares with those of its calls. */
  script?: string;
}

/** All that the Worker reports. No event holds a credential, an argument or any of a response. */
export type PosternEvent =
  | CallEvent
  | { event: "signed in"; server: string; caller: string; client: string }
  | {
      event: "approved" | "declined" | "withdrawn";
      server: string;
      tool: string;
      caller: string;
      approver: string;
    }
  /** Something that only the operator can mend. */
  | { event: "problem"; problem: string }
  /** An error that nobody foresaw. */
  | { event: "fault"; fault: string; frames: string[] };

export type OnEvent = (event: PosternEvent) => void;

export const problemEvent = (problem: string): PosternEvent => ({ event: "problem", problem });

/** Only the error's name and stack frames: its message could quote an argument or a secret. */
export function faultEvent(error: unknown): PosternEvent {
  if (!(error instanceof Error)) return { event: "fault", fault: typeof error, frames: [] };
  const frames = error.stack?.split("\n").filter((line) => /^\s+at /.test(line)) ?? [];
  return { event: "fault", fault: error.name, frames };
}

/** Writes an event to the Worker's log, as one line of JSON. */
export function logEvent(event: PosternEvent): void {
  if (event.event === "problem" || event.event === "fault") console.error(JSON.stringify(event));
  else console.log(JSON.stringify(event));
}
