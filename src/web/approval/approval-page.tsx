import type { ApprovalDetails } from "../../clients/approvals.ts";
import type { InboxEntry } from "../../runtime/confirmation/inbox-entry.ts";
import type { WorkerContext } from "../../runtime/core/context.ts";
import { answerPage } from "../pages/page.tsx";
import { KeyField, Problem } from "../pages/parts.tsx";
import { ProviderButtons } from "../session/provider-buttons.tsx";
import style from "./approval.css";
import { Details, headingOf } from "./details.tsx";

interface PageProblem {
  status: number;
  text: string;
}

/** All that the link alone shows. It travels through chats and logs, so it says nothing of the call. */
export function answerKeyPage(
  context: WorkerContext,
  { id, callerId }: InboxEntry,
  problem?: PageProblem,
): Response {
  const title = "Review a call";
  return answerPage(
    { title, status: problem?.status, leavesSite: context.catalog.settings.providers.length > 0 },
    <form class="card" method="post">
      <h1>{title}</h1>
      <Problem text={problem?.text} />
      <p>An assistant has asked to make a call. Enter your key to see it. You decide on the next page.</p>
      <KeyField
        label={callerId ? "The key that you connected with, or an approver key" : "Approver key"}
        autofocus
      />
      <div class="actions">
        <button class="primary">Show the call</button>
      </div>
      <ProviderButtons context={context} returnTo={`/approve/${id}`} />
    </form>,
  );
}

/** `pass` stands for the key when the decision is posted. It is empty for a person, whose cookie does. */
export function answerApprovalPage(
  approval: ApprovalDetails,
  { pass, problem }: { pass: string; problem?: PageProblem },
): Response {
  const title = headingOf(approval);
  return answerPage(
    { title, status: problem?.status, style },
    <form class="card approval" method="post">
      <h1>{title}</h1>
      <Problem text={problem?.text} />
      {/* Far from where Approve was, so that a double click cannot reach it. */}
      {approval.mayWithdraw && (
        <p>
          <input type="hidden" name="pass" value={pass} />
          <button name="decision" value="withdraw">
            Withdraw the approval
          </button>
        </p>
      )}
      <Details approval={approval} />
      {approval.mayDecide && (
        <div class="actions decision">
          <input type="hidden" name="pass" value={pass} />
          <button class="primary" name="decision" value="approve">
            Approve
          </button>
          <button name="decision" value="decline">
            Decline
          </button>
        </div>
      )}
      {(approval.status === "approved" || approval.status === "running") && (
        <p>
          <a href={approval.id}>See whether it has been made</a>
        </p>
      )}
    </form>,
  );
}
