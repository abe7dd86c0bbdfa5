import type { ApprovalDetails, ListedApproval, ShownCall } from "../../clients/approvals.ts";
import { confirmationNamed } from "../../runtime/confirmation/ask.ts";
import type { Confirmation } from "../../runtime/confirmation/confirmation.ts";
import { type InboxEntry, inboxEntryOf, mayDecide, maySee } from "../../runtime/confirmation/inbox-entry.ts";
import { INBOX } from "../../runtime/confirmation/inbox.ts";
import type { ConfirmationState, Proposal } from "../../runtime/confirmation/state.ts";
import { askObjectWithRetry } from "../../runtime/core/ask-object.ts";
import type { Caller } from "../../runtime/core/caller.ts";
import type { WorkerContext } from "../../runtime/core/context.ts";
import { HttpError } from "../../runtime/core/http-error.ts";
import { isRandomId } from "../../runtime/platform/random-id.ts";
import { asListed } from "./status.ts";

/** What the approval page, the console and the CLI all read and decide through. */

const MOST_LISTED = 500;

export interface Approval {
  entry: InboxEntry;
  state: ConfirmationState;
  proposal: Proposal;
}

const unknownLink = () =>
  new HttpError(
    404,
    "This approval has expired, or its link is not complete. Ask for the call to be made again.",
  );

export async function askObjectNamed<T>(
  context: WorkerContext,
  name: string,
  ask: (confirmation: DurableObjectStub<Confirmation>) => Promise<T>,
): Promise<T> {
  const answer = await askObjectWithRetry(context, () => ask(confirmationNamed(context, name)));
  if (answer === undefined)
    throw new HttpError(503, "Confirmations could not be reached. Try again shortly.");
  return answer;
}

/** Those that wait, and then the others, newest first. */
export async function listApprovals(context: WorkerContext, viewer: Caller): Promise<ListedApproval[]> {
  const entries = await askObjectNamed<InboxEntry[]>(context, INBOX, (inbox) =>
    inbox.readInbox(viewer, MOST_LISTED),
  );
  const listed = await asListed(context, viewer, entries);
  return listed.sort((a, b) => Number(b.status === "waiting") - Number(a.status === "waiting"));
}

export async function readApproval(context: WorkerContext, id: string): Promise<Approval> {
  if (!isRandomId(id)) throw unknownLink();
  return approvalIn(id, await askObjectNamed<ConfirmationState | null>(context, id, (link) => link.state()));
}

function approvalIn(id: string, state: ConfirmationState | null): Approval {
  if (!state?.proposal) throw unknownLink();
  return { state, proposal: state.proposal, entry: inboxEntryOf(id, state, state.proposal) };
}

export async function detailsOf(
  context: WorkerContext,
  viewer: Caller,
  approval: Approval,
): Promise<ApprovalDetails> {
  const { entry, proposal, state } = approval;
  if (!maySee(viewer, entry)) throw new HttpError(403, `${viewer.name} is not an approver for this call.`);
  const [listed] = (await asListed(context, viewer, [entry])) as [ListedApproval];
  const { message, vars = {}, notes = [] } = proposal;
  const calls = state.batch?.calls.map(shownCall) ?? [shownCall({ ...proposal, message: undefined })];
  return { ...listed, message, vars, notes, calls };
}

function shownCall(call: ShownCall): ShownCall {
  const { tool, title, description, isDestructive, request, message, preview } = call;
  return { tool, title, description, isDestructive, request, message, arguments: call.arguments, preview };
}

export const TOO_LATE =
  "This can no longer be decided. It has been decided or has expired, or its tool or key has changed.";

/** `stands` is false where another decision came first, or the approval is void. */
export async function decide(
  context: WorkerContext,
  approver: Caller,
  approval: Approval,
  isApproved: boolean,
) {
  const { name } = approver;
  const { id, server, tool, caller } = approval.entry;
  if (!mayDecide(approver, approval.entry))
    throw new HttpError(403, `${name} is not an approver for this call.`);
  const before = await detailsOf(context, approver, approval);
  if (before.status === "void") return { details: before, stands: false };

  const state = await askObjectNamed<ConfirmationState | null>(context, id, (link) =>
    link.decide(isApproved, name),
  );
  const details = await detailsOf(context, approver, approvalIn(id, state));
  const stands = details.decidedBy === name && isApproved !== (details.status === "declined");
  if (stands && before.status === "waiting")
    context.onEvent({ event: isApproved ? "approved" : "declined", server, tool, caller, approver: name });
  return { details, stands };
}
