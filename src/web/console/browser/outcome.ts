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
  /** Absent until it comes. */
  answer?: Answer;
  tookMs?: number;
  /** The preview that Confirm stands for. */
  pending?: PendingCall;
}

interface Outcome {
  verdict: string;
  tone: string;
  blocks: Block[];
}

const PENDING: Record<PendingCall["status"], string> = {
  unconfirmed: "Not sent. Waiting for your confirmation",
  waiting: "Not sent. Nobody has approved this yet",
  approved: "Approved, and not sent yet",
  declined: "Declined, and not sent",
};

const said = (text = ""): Block[] => (text ? [{ type: "text", text }] : []);

export function outcomeOf({ kind, answer, tookMs = 0, pending }: Run): Outcome {
  if (!answer) return { verdict: kind === "preview" ? "Previewing…" : "Calling…", tone: "", blocks: [] };
  if (answer.isLost) {
    const advice =
      kind === "write" ? "The write may have happened: check before you try again." : "Try again.";
    return { verdict: "No answer", tone: "danger", blocks: said(`The connection was lost. ${advice}`) };
  }
  if (answer.pending && pending) {
    const tone = pending.status === "declined" ? "danger" : "caution";
    return { verdict: PENDING[pending.status], tone, blocks: said(pending.shown?.join("\n")) };
  }
  const verdict = `${answer.isError ? "Error" : "Done"} in ${Math.round(tookMs)} ms`;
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
  byId("confirming").hidden = !answer || !pending || pending.status === "declined";
  const approval = byId<HTMLAnchorElement>("approval");
  approval.hidden = pending?.status !== "waiting";
  approval.href = urlOf(`/approve/${encodeURIComponent(pending?.token ?? "")}`);
}
