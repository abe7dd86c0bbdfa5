import type { PendingCall } from "../../../clients/pending.ts";
import { byId } from "./dom.ts";
import type { Arguments } from "./editor.ts";
import { type Block, elementFor } from "./result.ts";
import type { Answer } from "./send.ts";
import { urlOf } from "./session.ts";

/** A tool's latest call in this tab. */
export interface Run {
  input: Arguments;
  /** What the request that is, or was last, under way can do. */
  kind: "preview" | "read" | "write";
  /** A script, which may have written before it queued the calls that wait. */
  mayQueue: boolean;
  /** Absent until it comes. */
  answer?: Answer;
  tookMs?: number;
  /** The preview that Confirm stands for. */
  pending?: PendingCall;
  /** Which part of the result was asked for, if not the first. */
  part?: { number: number; more: string };
}

/** The part that follows, or the same one again if it failed. */
export function nextPartOf({ answer, part }: Run): Run["part"] {
  if (answer?.more) return { number: (part?.number ?? 1) + 1, more: answer.more };
  return answer?.isError && !answer.pending ? part : undefined;
}

interface Outcome {
  verdict: string;
  tone: string;
  blocks: Block[];
}

const PENDING: Record<PendingCall["status"], string> = {
  unconfirmed: "Waiting for your confirmation",
  waiting: "Nobody has approved this yet",
  approved: "Approved, and waiting for your confirmation",
  declined: "Declined",
};

const said = (text = ""): Block[] => (text ? [{ type: "text", text }] : []);

export function outcomeOf({ kind, answer, tookMs = 0, pending, part, mayQueue }: Run): Outcome {
  if (!answer) return { verdict: kind === "preview" ? "Previewing…" : "Calling…", tone: "", blocks: [] };
  if (answer.isLost) {
    const advice =
      kind === "write" ? "The write may have happened: check before you try again." : "Try again.";
    return { verdict: "No answer", tone: "danger", blocks: said(`The connection was lost. ${advice}`) };
  }
  if (answer.pending && pending) {
    const tone = pending.status === "declined" ? "danger" : "caution";
    const unsent = mayQueue && kind !== "preview" ? "Queued calls not sent" : "Not sent";
    return {
      verdict: `${unsent}. ${PENDING[pending.status]}`,
      tone,
      blocks: said(pending.shown?.join("\n")),
    };
  }
  const took = `in ${Math.round(tookMs)} ms`;
  if (answer.more)
    return {
      verdict: `Part ${part?.number ?? 1} ${took}. More follows`,
      tone: "good",
      blocks: answer.content,
    };
  const verdict = answer.isError
    ? `Error ${took}`
    : part
      ? `Part ${part.number}, the last, ${took}`
      : `Done ${took}`;
  return { verdict, tone: answer.isError ? "danger" : "good", blocks: answer.content };
}

/** Draws the whole outcome from `run`, so that nothing of an earlier state stays up. */
export function drawOutcome(run: Run | undefined): void {
  const section = byId("outcome");
  section.hidden = !run;
  byId("call").ariaBusy = run && !run.answer ? "true" : null;
  if (!run) return;
  const { answer, pending, input } = run;
  const { verdict, tone, blocks } = outcomeOf(run);
  section.className = tone;
  byId("verdict").textContent = verdict;
  byId("blocks").replaceChildren(...blocks.map(elementFor));
  // The form may have changed since, and a preview shows its own arguments.
  byId("sent").hidden = Boolean(answer?.pending);
  byId("sent-arguments").textContent = JSON.stringify(input, null, 2);
  byId("paging").hidden = !nextPartOf(run);
  byId("confirming").hidden = !answer || !pending || pending.status === "declined";
  const approval = byId<HTMLAnchorElement>("approval");
  approval.hidden = pending?.status !== "waiting";
  approval.href = urlOf(`/approve/${encodeURIComponent(pending?.token ?? "")}`);
}
