import {
  type ApprovalDetails,
  type ApprovalStatus,
  type Decision,
  isOpen,
  type ListedApproval,
  type ShownCall,
} from "../../clients/approvals.ts";
import { confirmationNamed } from "../../runtime/confirmation/ask.ts";
import type { Confirmation } from "../../runtime/confirmation/confirmation.ts";
import { limitWarnings } from "../../runtime/confirmation/daily-limits.ts";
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

const notAnApprover = ({ name }: Caller) =>
  new HttpError(403, `${name} is not an approver for this call. Use the key of one who is.`);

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
  if (!maySee(viewer, entry)) throw notAnApprover(viewer);
  const [listed] = (await asListed(context, viewer, [entry])) as [ListedApproval];
  const { message, vars = {}, notes = [] } = proposal;
  const calls = state.batch?.calls.map(shownCall) ?? [shownCall({ ...proposal, message: undefined })];
  const warnings = isOpen(listed.status) ? await limitWarnings(context, proposal.dailyLimits) : [];
  const previewedAt = state.batch ? new Date(state.batch.startedAt).toISOString() : listed.askedAt;
  return { ...listed, message, vars, notes: [...notes, ...warnings], previewedAt, calls };
}

function shownCall(call: ShownCall): ShownCall {
  const { tool, title, description, isDestructive, request, message, preview } = call;
  return { tool, title, description, isDestructive, request, message, arguments: call.arguments, preview };
}

const EVENTS = { approve: "approved", decline: "declined", withdraw: "withdrawn" } as const;

const USED = "It is too late: the approval has been used.";
const TOO_LATE: Record<ApprovalStatus, string> = {
  waiting: "Nobody has approved this, so there is nothing to withdraw. Decline it instead.",
  approved: "This is approved already. To stop the call, withdraw the approval.",
  running: `${USED} The call is being made.`,
  succeeded: `${USED} The call was made.`,
  refused: `${USED} The API refused the call.`,
  failed: `${USED} The call failed, perhaps after it had changed something.`,
  unknown: `${USED} The call may have been made.`,
  declined: "This is declined already, and the call will not be made.",
  void: "This approval is void. It makes no call, whatever is decided.",
  expired: "This approval has expired. It makes no call, whatever is decided.",
};

/** Why a decision did not stand. */
export const tooLate = ({ status }: ListedApproval): string => TOO_LATE[status];

/** `stands` is false where another decision or the call came first, or the approval is void. */
export async function decide(
  context: WorkerContext,
  approver: Caller,
  approval: Approval,
  decision: Decision,
) {
  const { name } = approver;
  const { id, server, tool, caller } = approval.entry;
  if (!mayDecide(approver, approval.entry)) throw notAnApprover(approver);
  const [before] = (await asListed(context, approver, [approval.entry])) as [ListedApproval];
  if (before.status === "void")
    return { details: await detailsOf(context, approver, approval), stands: false };

  const state = await askObjectNamed<ConfirmationState | null>(context, id, (link) =>
    link.decide(decision, name),
  );
  const details = await detailsOf(context, approver, approvalIn(id, state));
  const stands = details.decidedBy === name && (decision === "approve") !== (details.status === "declined");
  if (stands && (decision === "withdraw" ? before.mayWithdraw : before.mayDecide))
    context.onEvent({ event: EVENTS[decision], server, tool, caller, approver: name });
  return { details, stands };
}
